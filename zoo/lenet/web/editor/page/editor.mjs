// Holds the draft of a template, with its history, and has the server check, try and save it.
import { CORNERS, isLargeEnough, moved, resized, watchDrags } from "./dragging.mjs";
import { keysOf, showKeys } from "./keys.mjs";
import { Sheet, ask, byId, element, rectangle, shape } from "./page.mjs";

const PAUSE = 400; // in milliseconds, after which a change is tried
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const about = await ask("form.json");
const sheet = new Sheet(byId("sheet"));
const [past, future] = [[], []];
let { fields, sums, version } = about.draft;
let savedNames = fields.map(({ name }) => name); // by each field's id
let nextId = fields.length;
let chosen = null;
let readings = new Map();
let timer;
let asking = Promise.resolve();

fields = fields.map(({ name, keys }, id) => ({ id, name, keys }));
const snapshot = () => JSON.stringify({ fields, sums });
let [saved, settled] = [snapshot(), snapshot()];
const draft = () => ({ version, sums, fields: fields.map(({ id, name, keys }) => ({ name, keys, saved_as: savedNames[id] })) });
// One at a time, as a save changes the version that the next request must name.
const inTurn = (request) => (asking = asking.then(request, request));
const current = () => fields[chosen];

function drawBoxes() {
  const unit = about.size[0] / sheet.svg.clientWidth; // of the form's pixels to one of the screen's
  const drawn = fields.flatMap(({ name, keys: { box } }, number) => [
    rectangle(box, { class: number === chosen ? "current" : "", "data-field": number }),
    shape("text", { x: box[0], y: box[1] - 4 * unit, "font-size": 13 * unit }, name),
  ]);
  const corners = (current() ? CORNERS : []).map((places, corner) => {
    const [x, y] = places.map((place) => current().keys.box[place]);
    const around = [x - 6 * unit, y - 6 * unit, x + 6 * unit, y + 6 * unit];
    return rectangle(around, { class: "corner", "data-field": chosen, "data-corner": corner });
  });
  sheet.boxes.replaceChildren(...drawn, ...corners);
}

function drawList() {
  const rows = fields.map(({ name }, number) => {
    const { isAccepted, text } = readings.get(name) ?? {};
    const onclick = () => {
      choose(number);
      sheet.frame.focus({ preventScroll: true });
    };
    const button = element("button", { onclick, ariaPressed: number === chosen }, name);
    return element("li", {}, button, element("span", { className: isAccepted ? "accepted" : "rejected" }, text ?? ""));
  });
  byId("fields").replaceChildren(...rows);
  byId("status").textContent = `${about.path}: ${snapshot() === saved ? "saved" : "not saved"}`;
  [byId("undo").disabled, byId("redo").disabled] = [!past.length && snapshot() === settled, !future.length];
}

function choose(number) {
  chosen = fields[number] ? number : null;
  byId("keys").hidden = !current();
  if (current()) showKeys(current());
  drawBoxes();
  drawList();
}

async function tryOut() {
  const asked = snapshot();
  const { read, problem } = await inTurn(() => ask("try", draft())).catch(({ message }) => ({ problem: message }));
  if (asked !== snapshot()) return;
  readings = new Map(read?.map((each) => [each.name, each]));
  byId("problem").textContent = fields.length ? (problem ?? "") : "";
  drawList();
}

// The last readings go at once, as they may no longer hold.
function changed() {
  readings = new Map();
  drawBoxes();
  drawList();
  clearTimeout(timer);
  timer = setTimeout(tryOut, PAUSE);
}

// Ends one step of the history. It draws nothing, so that a click which ends some typing still lands.
function settle() {
  if (snapshot() === settled) return;
  past.push(settled);
  future.length = 0;
  settled = snapshot();
}

function finish() {
  settle();
  changed();
}

function travel(from, to) {
  settle();
  if (!from.length) return;
  to.push(settled);
  ({ fields, sums } = JSON.parse((settled = from.pop())));
  byId("sums").value = sums.join("\n");
  choose(chosen);
  changed();
}

function add(keys, wanted = "") {
  let name = wanted;
  for (let number = fields.length + 1; !name || fields.some((each) => each.name === name); number++) name = `field${number}`;
  return fields.push({ id: nextId++, name, keys: structuredClone(keys) }) - 1;
}

function overlap(one, other) {
  return [0, 1].every((axis) => Math.max(one[axis], other[axis]) + 4 < Math.min(one[axis + 2], other[axis + 2]));
}

function nameIt() {
  byId("name").focus({ preventScroll: true });
  byId("name").select();
}

function rename(name) {
  const old = current().name;
  // A name may hold a sign itself, so the longest that fits is taken, as the server does.
  const names = fields.map((each) => each.name).sort((one, other) => other.length - one.length);
  const escaped = names.map((each) => each.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`));
  const term = new RegExp(`(?<=^|[-+=])(\\s*)(${escaped.join("|")})(?=\\s*(?:[-+=]|$))`, "gu");
  if (!name || fields.some((each) => each.name === name)) return;
  current().name = name;
  sums = sums.map((sum) => sum.replace(term, (whole, space, found) => (found === old ? space + name : whole)));
  byId("sums").value = sums.join("\n");
}

async function save() {
  const [sent, names] = [snapshot(), Object.fromEntries(fields.map(({ id, name }) => [id, name]))];
  try {
    ({ version } = await ask("save", draft()));
    [saved, savedNames] = [sent, names];
    byId("problem").textContent = "";
  } catch (error) {
    byId("problem").textContent = `Not saved: ${error.message}`;
  }
  drawList();
}

const actions = {
  add() {
    const [width, height] = about.size;
    const last = (current() ?? fields.at(-1))?.keys.box ?? [0.4 * width, 0, 0.7 * width, 0.05 * height].map(Math.round);
    choose(add({ box: moved(last, 0, Math.round(1.3 * (last[3] - last[1])), about.size) }));
    finish();
    sheet.revealCurrent();
    nameIt();
  },
  propose() {
    const unknown = about.proposed.filter(({ keys }) => !fields.some((each) => overlap(each.keys.box, keys.box)));
    for (const { name, keys } of unknown) add(keys, name);
    finish();
  },
  delete() {
    if (current()) fields.splice(chosen, 1);
    choose(null);
    finish();
  },
  undo: () => travel(past, future),
  redo: () => travel(future, past),
  save: () => inTurn(save),
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;

watchDrags(sheet, about.size, {
  onPress(number) {
    sheet.frame.focus({ preventScroll: true });
    choose(number);
    return current()?.keys.box;
  },
  onDrag(box) {
    if (!current()) choose(add({ box }));
    current().keys.box = box;
    drawBoxes();
  },
  onRelease(isNew) {
    if (snapshot() !== settled) finish();
    if (isNew && current()) nameIt();
  },
});

byId("keys").oninput = ({ target }) => {
  if (target.id === "name") rename(target.value.trim());
  else Object.assign(current().keys, keysOf(target));
  changed();
};
byId("sums").oninput = ({ target }) => {
  sums = target.value.split("\n").map((line) => line.trim()).filter(Boolean);
  changed();
};
byId("keys").onchange = byId("sums").onchange = settle;
byId("name").onblur = ({ target }) => (target.value = current()?.name ?? ""); // It may be empty, or taken.
byId("keys").onsubmit = (event) => event.preventDefault();
byId("filled").onchange = async ({ target }) => {
  if (!target.files.length) return;
  await ask("filled", target.files[0]).then(tryOut, (error) => (byId("problem").textContent = error.message));
};

function onArrow(event, [across, down]) {
  const step = event.repeat ? 6 : 1;
  const by = [across * step, down * step, about.size];
  const box = event.shiftKey ? resized(current().keys.box, CORNERS[3], ...by) : moved(current().keys.box, ...by);
  if (isLargeEnough(box)) current().keys.box = box;
  drawBoxes();
}

document.onkeydown = (event) => {
  const isTyping = event.target.matches("input, textarea, select");
  const key = event.key.toLowerCase();
  const withControl = { s: actions.save, ...(!isTyping && { z: event.shiftKey ? actions.redo : actions.undo, y: actions.redo }) };
  const plain = { n: actions.add, delete: actions.delete, backspace: actions.delete, "+": () => sheet.zoom(1), "-": () => sheet.zoom(-1) };
  if (current() && event.key in ARROWS) plain[key] = () => onArrow(event, ARROWS[event.key]);
  const leave = key === "enter" && event.target.form && (() => sheet.frame.focus({ preventScroll: true }));
  const action = event.ctrlKey || event.metaKey ? withControl[key] : isTyping ? leave : plain[key];
  if (!action || (action === leave && event.target.matches("button"))) return;
  event.preventDefault();
  action();
};
document.onkeyup = (event) => event.key in ARROWS && snapshot() !== settled && finish();
window.onbeforeunload = (event) => snapshot() === saved || event.preventDefault();
new ResizeObserver(drawBoxes).observe(sheet.svg);

sheet.show("form.png", about.size);
byId("sums").value = sums.join("\n");
byId("rosters").append(...about.rosters.map((name) => element("option", {}, name)));
if (!fields.length) actions.propose();
changed();
