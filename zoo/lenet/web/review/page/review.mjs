// The review page: ties the keys and the buttons to their actions, and the state to what draws it.
import { checkTyping, confirm, pressEscape, sayNoNumber, switchDismissal, type, undo } from "./entering.mjs";
import { chooseQueue, step, stepPage } from "./moving.mjs";
import { byId } from "./page.mjs";
import { drawPages } from "./pages.mjs";
import { drawPanel, field, focusField } from "./panel.mjs";
import { drawSheet } from "./sheet.mjs";
import {
  hasUnsavedTyping,
  keyboardSwitched,
  onChange,
  pageTurned,
  readingsSwitched,
  state,
} from "./state.mjs";

const which = byId("which", HTMLSelectElement);
const readings = byId("readings", HTMLInputElement);

const BUTTONS = {
  confirm: () => confirm("tap"),
  none: () => sayNoNumber("tap"),
  back: () => step(-1),
  skip: () => step(1),
  undo,
  previous: () => stepPage(-1),
  next: () => stepPage(1),
  dismiss: switchDismissal,
  turn: pageTurned,
  letters: switchKeyboard,
};

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  Enter: () => confirm("key"),
  Escape: pressEscape,
  ArrowUp: () => step(-1),
  ArrowDown: () => step(1),
  PageUp: () => stepPage(-1),
  PageDown: () => stepPage(1),
};

function switchKeyboard() {
  keyboardSwitched();
  field().blur(); // A phone chooses its keyboard when a field takes the focus.
  focusField();
}

function typeTabInRows() {
  const rows = byId("rows", HTMLTextAreaElement);
  rows.setRangeText("\t", rows.selectionStart, rows.selectionEnd, "end");
  type(rows.value);
}

/**
 * Tab ends a cell, as in a spreadsheet. If it only moved the focus, the next digits would join those before it.
 * @param {EventTarget | null} target
 */
function actionForTab(target) {
  if (target === byId("rows")) return typeTabInRows;
  return target === byId("label") && state.isTyped ? KEYS.Enter : undefined;
}

/**
 * The action of a key, unless the key belongs to the control that has the focus.
 * @param {KeyboardEvent} event
 */
function actionFor({ key, target, ctrlKey, metaKey, shiftKey }) {
  const hasControl = ctrlKey || metaKey;
  if (hasControl && key === "z") return state.isTyped ? undefined : undo;
  if (key === "Tab" && !shiftKey && !hasControl) return actionForTab(target);
  if (target === which) return undefined;
  if (key === "Enter" && target instanceof Element && target.matches("button, a")) return undefined;
  const isEditingRows = target === byId("rows") && state.text !== "";
  if (isEditingRows && !(hasControl && key === "Enter")) return undefined;
  return KEYS[key];
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const action = event.isComposing ? undefined : actionFor(event);
  if (action) {
    event.preventDefault();
    if (!event.repeat) action();
    return;
  }
  // Wherever the focus has gone, a character is meant for the field. A space works a button.
  const isCharacter = /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
  if (isCharacter || event.key === "Backspace") focusField();
}

/**
 * Leaves the focus in the field when a control is clicked, so that Enter does not work that control again.
 * @param {MouseEvent} event
 */
function keepFocus(event) {
  if (event.target instanceof Element && event.target.closest("button, a, label, svg"))
    event.preventDefault();
}

for (const draw of [drawPanel, drawSheet, drawPages]) onChange(draw);
onChange((now, before) => {
  if (before.busy && !now.busy && !now.problem) checkTyping();
});
for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = () => action();
for (const id of ["label", "rows"]) byId(id).oninput = () => type(field().value);
which.onchange = () => {
  chooseQueue(which.value === "accepted" ? "accepted" : "rejected");
  focusField();
};
readings.onchange = () => readingsSwitched(readings.checked);
document.onkeydown = onKey;
document.onmousedown = keepFocus;
window.addEventListener("beforeunload", (event) => {
  if (hasUnsavedTyping()) event.preventDefault();
});
chooseQueue("rejected");
