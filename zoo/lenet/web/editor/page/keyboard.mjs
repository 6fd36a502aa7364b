// The keys. No letter is a shortcut by itself, since typing names the selected field.
import { deleteSelected, growSelected, moveSelected, reorderSelected } from "./arranging.mjs";
import { redo, undo } from "./history.mjs";
import { byId } from "./page.mjs";
import { select, selectAll } from "./selecting.mjs";
import { confirmName, dropTypedName } from "./typing.mjs";

/** @import { Point } from "./boxes.mjs" */
/** @import { Sheet } from "./page.mjs" */
/** @import { Store } from "./store.mjs" */
/** @typedef {Record<string, (() => void) | undefined>} Actions By the key's name, in lower case. */

/** @type {Record<string, Point>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const HELD_STEP = 6; // pixels for each repeat of an arrow that is held down

/** @type {(event: KeyboardEvent) => boolean} */
function hasControl(event) {
  return (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph"); // Windows sends both.
}

/** @type {(event: KeyboardEvent) => boolean} */
function startsAName(event) {
  const isCharacter = [...event.key].length === 1 && event.key !== " ";
  return !hasControl(event) && (isCharacter || ["Dead", "Process"].includes(event.key));
}

/** @type {(store: Store, sheet: Sheet) => Actions} */
function whileTyping(store, sheet) {
  const leave = () => sheet.frame.focus({ preventScroll: true });
  return {
    enter() {
      store.apply(confirmName);
      if (store.state.typedName === null) leave();
    },
    escape() {
      store.apply(dropTypedName);
      leave();
    },
  };
}

/** @type {(event: KeyboardEvent, store: Store) => Actions} */
function withControl(event, store) {
  return {
    a: () => store.apply(selectAll),
    z: () => store.apply(event.shiftKey ? redo : undo),
    y: () => store.apply(redo),
  };
}

/** @type {(event: KeyboardEvent, store: Store) => Actions} */
function onSelection(event, store) {
  if (event.altKey) {
    return {
      arrowup: () => store.apply(reorderSelected, "earlier"),
      arrowdown: () => store.apply(reorderSelected, "later"),
    };
  }
  /** @type {Actions} */
  const actions = {
    delete: () => store.apply(deleteSelected),
    backspace: () => store.apply(deleteSelected),
    escape: () => store.apply(select, []),
  };
  const step = event.repeat ? HELD_STEP : 1;
  for (const [key, [across, down]] of Object.entries(ARROWS)) {
    actions[key] = () =>
      store.apply(event.shiftKey ? growSelected : moveSelected, [across * step, down * step]);
  }
  return actions;
}

/** @type {(event: KeyboardEvent, store: Store, sheet: Sheet) => Actions} */
function actionsFor(event, store, sheet) {
  if (isInAControl(event)) {
    return /** @type {Element} */ (event.target).matches("#keys input") ? whileTyping(store, sheet) : {};
  }
  if (hasControl(event)) return withControl(event, store);
  const zooming = { "+": () => sheet.zoom(1), "-": () => sheet.zoom(-1) };
  return store.state.selected.length ? { ...zooming, ...onSelection(event, store) } : zooming;
}

/** @type {(event: KeyboardEvent) => boolean} */
function isInAControl(event) {
  return /** @type {Element} */ (event.target).matches("input:not([type=checkbox]), textarea, select");
}

/** @type {(store: Store, sheet: Sheet, save: () => void) => void} */
export function watchKeys(store, sheet, save) {
  document.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const key = event.key.toLowerCase();
    const action = hasControl(event) && key === "s" ? save : actionsFor(event, store, sheet)[key];
    if (action) {
      event.preventDefault();
      action();
    } else if (store.state.selected.length && !isInAControl(event) && startsAName(event)) {
      // The browser then types the key into the control that has the focus.
      byId("name").focus({ preventScroll: true });
      byId("name", HTMLInputElement).select();
    }
  });
}
