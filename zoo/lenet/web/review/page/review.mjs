// Shows one item at a time. Actions wait their turn, so no key is lost while an entry is being saved.
import { Sheet, ask, byId, element, rectangle } from "./page.mjs";

// In milliseconds. A second press that comes sooner would act on an item that nobody has seen.
const BOUNCE = { key: 150, tap: 450 };
const PAUSE = 700; // It ends a run of typing.
const [which, crop, label, problem] = ["which", "crop", "label", "problem"].map(byId);
const sheet = new Sheet(byId("sheet"));
const about = await ask("about.json");
const history = [];
let queue = [];
let done = new Set();
let position = 0;
let item = null;
let isTyped = false; // whether the field holds the person's own keys
let overruled = null; // the text that was refused once
let pending = Promise.resolve();
let waiting = 0;
let lastEntry = -Infinity;
let haltedAt = -Infinity; // Typing that runs on from then is out of step with the items.

class Halt extends Error {}

// After a failure, the actions behind it were meant for other items, so they are dropped too.
function inTurn(action) {
  waiting++;
  pending = pending.then(action).finally(() => waiting--);
  const mine = pending;
  mine.catch((error) => {
    if (pending === mine) pending = Promise.resolve();
    problem.textContent = error instanceof Halt ? error.message : `Not saved: ${error.message}`;
  });
}

function fill(text) {
  label.value = text ?? "";
  isTyped = false;
  label.focus({ preventScroll: true });
  label.select();
}

async function showPage({ page, place }) {
  const { size, boxes } = await ask(`pages/${page}.json`);
  if (item?.place !== place) return;
  sheet.show(`pages/${page}.jpg`, size);
  const drawn = boxes.map(({ place: its, box, state }) => {
    const made = rectangle(box, { class: `${state} ${its === place ? "current" : ""}`, "data-place": its });
    made.onclick = () => inTurn(() => show(its));
    return made;
  });
  sheet.boxes.replaceChildren(...drawn);
  byId("whole").hidden = false;
  sheet.revealCurrent();
}

function sayProgress() {
  const left = queue.filter((place) => !done.has(place)).length;
  const unread = about.unread.length ? " But see what was not read, below." : "";
  byId("progress").textContent = `${queue.length - left} of ${queue.length} checked`;
  byId("finished").textContent = left ? `That was the last. Enter goes to the ${left} skipped.` : `All are checked and saved.${unread}`;
  byId("undo").disabled = !history.length;
}

async function show(place) {
  crop.hidden = true; // The last item's picture must never stand above this one's answer.
  item = place === undefined ? null : await ask(`items/${place}.json`);
  overruled = null;
  sayProgress();
  byId("finished").hidden = Boolean(item);
  byId("where").textContent = item ? `${item.where}${item.state && `: ${item.state}`}` : "";
  byId("reason").textContent = item?.reason ?? "";
  problem.textContent = "";
  const others = (item?.others ?? []).map((text) => element("button", { onclick: () => type(text) }, text));
  byId("others").replaceChildren(...(others.length ? ["Or:", ...others] : []));
  if (!isTyped) fill(item?.text);
  crop.hidden = true; // It may have loaded meanwhile.
  if (item) crop.src = `crops/${place}.png`;
  if (item?.page == null) byId("whole").hidden = true;
  else showPage(item).catch(() => (byId("whole").hidden = true));
}

function moveTo(wanted) {
  position = Math.max(0, Math.min(wanted, queue.length));
  return show(queue[position]);
}

async function start() {
  const listed = await ask(`${which.value}.json`);
  [queue, done] = [listed.places, new Set(listed.done)];
  const first = queue.findIndex((place) => !done.has(place));
  await moveTo(first < 0 ? queue.length : first);
}

async function send(action, target, more) {
  const answer = await ask(action, { review: about.review, place: target.place, seen: target.version, ...more });
  if (answer.isDone) done.add(target.place);
  else done.delete(target.place);
  if (!answer.isStale) return answer;
  isTyped = false;
  await show(target.place);
  throw new Halt("Not saved: another tab has changed this item, and this is its entry.");
}

async function save(text) {
  if (!item) return start();
  try {
    const answer = await send("entry", item, { label: text, overrule: text === overruled });
    if (answer.objection) {
      [overruled, lastEntry] = [text, performance.now()];
      throw new Halt(`${answer.objection} Confirm again to keep it.`);
    }
    history.push(answer);
  } catch (error) {
    // Keys that were typed ahead were meant for the next item.
    if (isTyped || waiting > 1) haltedAt = performance.now();
    if (!error.message.includes("another tab")) fill(text ?? item.text);
    throw error;
  }
  await moveTo(position + (item.place === queue[position]));
}

function enter(how, text) {
  const isUnseen = waiting || crop.hidden || performance.now() - lastEntry < BOUNCE[how];
  const isBlind = !isTyped || text === null;
  if (performance.now() - haltedAt < PAUSE) {
    haltedAt = performance.now();
    problem.textContent = "Not saved: your keys ran ahead of the items. Go on from this one.";
    return fill(item?.text);
  }
  if (isBlind && item && isUnseen) {
    if (text === null && waiting) haltedAt = performance.now();
    return;
  }
  lastEntry = performance.now();
  fill("");
  inTurn(() => save(text));
}

async function undo() {
  const last = history.pop();
  if (!last) return;
  await send("undo", last);
  if (queue.includes(last.place)) position = queue.indexOf(last.place);
  await show(last.place);
}

function type(text) {
  fill(text);
  label.oninput();
}

function go(action) {
  isTyped = false;
  inTurn(action);
}

label.oninput = async () => {
  isTyped = true;
  const [text, target] = [label.value, item];
  if (!target || waiting) return;
  const { objection } = await ask("check", { place: target.place, label: text }).catch(() => ({}));
  if (text === label.value && target === item && text !== overruled) problem.textContent = objection ?? "";
};
const actions = {
  confirm: (how) => enter(how, label.value),
  none: (how) => enter(how, null),
  back: () => go(() => moveTo(position - (!item || item.place === queue[position]))),
  skip: () => go(() => moveTo(position + (item?.place === queue[position]))),
  undo: () => go(undo),
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => action("tap");
document.onkeydown = (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !isTyped;
  const name = isUndo ? "undo" : { Enter: "confirm", Escape: "none", ArrowUp: "back", ArrowDown: "skip" }[event.key];
  if (!name || event.target === which || (name === "confirm" && event.target.matches("button, a, summary"))) return;
  event.preventDefault();
  if (!event.repeat) actions[name]("key");
};
byId("entry").onsubmit = (event) => {
  event.preventDefault();
  actions.confirm("key");
};
crop.onload = () => (crop.hidden = !item);
crop.onerror = () => ask(crop.src).catch((error) => (problem.textContent = error.message));
which.onchange = () => go(start);
sheet.frame.onpointerdown = () => (isTyped = false);

byId("downloads").append(...about.downloads.map((name) => element("a", { href: name, download: name }, name)));
byId("unread").hidden = !about.unread.length;
byId("unread").firstChild.textContent = `Not read: ${about.unread.length}`;
byId("unread").lastChild.append(...about.unread.map((text) => element("li", {}, text)));
inTurn(start);
