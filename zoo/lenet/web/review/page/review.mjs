const [which, progress, crop, finished, where, entry, label, problem] = [
  "which", "progress", "crop", "finished", "where", "entry", "label", "problem",
].map((id) => document.getElementById(id));

const items = await (await fetch("items.json")).json();
let queue = [];
let position = 0;
let isSaving = false;

function show(wanted) {
  position = Math.max(0, Math.min(wanted, queue.length));
  const item = queue[position];
  const left = queue.filter((each) => !each.isDone).length;
  progress.textContent = `${queue.length - left} of ${queue.length} checked`;
  finished.textContent = left ? `That was the last. Enter goes to the ${left} skipped.` : "All are checked and saved.";
  finished.hidden = Boolean(item);
  crop.hidden = true; // The last item's picture must never stand above this one's answer.
  problem.textContent = "";
  where.textContent = item ? `${item.where}: ${item.isDone ? (item.label ? "checked" : "no number") : item.verdict}` : "";
  label.value = item?.label ?? "";
  label.readOnly = !item;
  if (item) crop.src = `crops/${item.place}.png`;
  label.focus();
  label.select();
}

function start() {
  queue = items.filter((item) => item.isRejected === (which.value === "rejected"));
  const first = queue.findIndex((item) => !item.isDone);
  show(first < 0 ? queue.length : first);
}

async function save(text) {
  const item = queue[position];
  if (!item) return start();
  if (isSaving || crop.hidden) return;
  isSaving = true;
  try {
    const answer = await fetch("entry", { method: "POST", body: JSON.stringify({ place: item.place, label: text }) });
    if (answer.ok) {
      Object.assign(item, await answer.json());
      show(position + 1);
    } else {
      problem.textContent = `Not saved: ${await answer.text()}`;
    }
  } catch {
    problem.textContent = "Not saved: the server has stopped. Run the same command again to resume.";
  } finally {
    isSaving = false;
  }
}

const actions = {
  none: () => save(null),
  back: () => isSaving || show(position - 1),
  skip: () => isSaving || show(position + 1),
};
const keys = { Escape: actions.none, ArrowUp: actions.back, ArrowDown: actions.skip };
for (const [id, action] of Object.entries(actions)) document.getElementById(id).onclick = action;
document.onkeydown = (event) => {
  if (event.target === which) return;
  if (event.key in keys || (event.key === "Enter" && event.repeat)) event.preventDefault();
  if (!event.repeat) keys[event.key]?.();
};
entry.onsubmit = (event) => {
  event.preventDefault();
  save(label.value);
};
crop.onload = () => (crop.hidden = position === queue.length);
crop.onerror = async () => (problem.textContent = await (await fetch(crop.src)).text());
which.onchange = start;
start();
