// Starts the editor: makes the state, and connects the views and the buttons to it.
//
// state.mjs says what the state holds. Its transitions are in history, selecting, typing, arranging and talking.
// The views draw it anew after each of them, and the pointer and the keys do nothing but apply them.
import { addField } from "./arranging.mjs";
import { watchDrags } from "./dragging.mjs";
import { redo, undo } from "./history.mjs";
import { watchKeys } from "./keyboard.mjs";
import { showList } from "./list-view.mjs";
import { ask, byId, element, Sheet } from "./page.mjs";
import { showPanel } from "./panel-view.mjs";
import { showSheet } from "./sheet-view.mjs";
import { currentTrial, hasUnsavedWork, isSaved } from "./state.mjs";
import { Store } from "./store.mjs";
import { firstState, messageOf, Server } from "./talking.mjs";

/** @import { State } from "./state.mjs" */
/** @import { About } from "./talking.mjs" */

/** @type {(state: State) => string} */
function fileStatus(state) {
  if (!state.saved) return "a new file, not saved yet";
  return isSaved(state) ? "saved" : "changes not saved";
}

/** @type {(state: State) => string} */
function trialStatus(state) {
  if (!state.filled) return "";
  const isWaiting = state.template.fields.length > 0 && !currentTrial(state);
  return isWaiting ? `Reading ${state.filled.name}…` : state.filled.name;
}

/** @type {(state: State, path: string) => void} */
function showStatus(state, path) {
  byId("status").textContent = `${path}: ${fileStatus(state)}`;
  byId("problem").textContent = state.notice || currentTrial(state)?.problem || "";
  byId("trial").textContent = trialStatus(state);
  byId("undo", HTMLButtonElement).disabled = !state.past.length;
  byId("redo", HTMLButtonElement).disabled = !state.future.length;
}

/** @type {(store: Store, server: Server, sheet: Sheet) => void} */
function connectButtons(store, server, sheet) {
  byId("save").onclick = () => server.save();
  byId("turn").onclick = () => server.turn();
  byId("propose").onclick = () => server.addProposed();
  byId("undo").onclick = () => store.apply(undo);
  byId("redo").onclick = () => store.apply(redo);
  byId("add").onclick = () => {
    store.apply(addField);
    sheet.revealCurrent();
    sheet.frame.focus({ preventScroll: true });
  };
  const picker = byId("filled", HTMLInputElement);
  byId("choose-filled").onclick = () => picker.click();
  picker.onchange = async () => {
    if (picker.files?.length) await server.takeFilled(picker.files[0]);
    picker.value = ""; // The same file may be chosen again, after a new scan.
  };
}

/** @type {(about: About) => Promise<void>} */
async function start(about) {
  const store = new Store(firstState(about));
  const server = new Server(store, about.draft.base);
  const sheet = new Sheet(byId("sheet"));
  byId("editor").hidden = false;
  byId("file-buttons").hidden = false;
  byId("rosters").append(...about.rosters.map((name) => element("option", {}, name)));

  store.watch((state) => showStatus(state, about.path));
  showSheet(store, sheet);
  showList(store, sheet);
  showPanel(store);
  connectButtons(store, server, sheet);
  watchDrags(store, sheet);
  watchKeys(store, sheet, () => server.save());
  window.addEventListener("beforeunload", (event) => {
    if (hasUnsavedWork(store.state)) event.preventDefault();
  });
  if (!about.draft.fields.length) await server.startFromProposed();
}

/** @type {(error: unknown) => void} */
function showWhyNotOpened(error) {
  byId("status").textContent = "Not opened. Mend what is wrong, and reload this page.";
  byId("problem").textContent = messageOf(error);
}

await ask("form.json").then(start, showWhyNotOpened);
