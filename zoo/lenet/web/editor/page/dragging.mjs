// Draws, selects, moves and resizes boxes with a mouse, a pen or a finger.
import { drawField, placeSelected, selectedBoxes } from "./arranging.mjs";
import { between, cornersOf, isLargeEnough, moved, onPage, shownSize } from "./boxes.mjs";
import { endStep } from "./history.mjs";
import { rectangle } from "./page.mjs";
import { select, selectTouched, toggleSelected } from "./selecting.mjs";
import { viewOf } from "./state.mjs";

/** @import { Box, Point } from "./boxes.mjs" */
/** @import { Sheet } from "./page.mjs" */
/** @import { Store } from "./store.mjs" */

/**
 * @typedef {object} Gesture What follows a press. Its points are in the pixels of the form, as it is shown.
 * @property {(to: Point) => void} [drag]
 * @property {(at: Point) => void} [drop] After a drag.
 * @property {() => void} [click] If there was no drag.
 */

const TREMBLE = 4; // pixels of the screen by which a hand may move during a click
const MAIN_BUTTON = 0;

/** @type {(store: Store, id: number, start: Point) => Gesture} */
function moving(store, id, [startX, startY]) {
  if (!store.state.selected.includes(id)) store.apply(select, [id]);
  const boxes = selectedBoxes(store.state);
  const size = shownSize(viewOf(store.state));
  return {
    drag: ([x, y]) => store.apply(placeSelected, moved(boxes, [x - startX, y - startY], size)),
    click: () => store.apply(select, [id]),
  };
}

/** @type {(store: Store, corner: number) => Gesture} */
function resizing(store, corner) {
  const opposite = cornersOf(selectedBoxes(store.state)[0])[(corner + 2) % 4];
  return {
    drag(to) {
      const box = between(opposite, to);
      if (isLargeEnough(box)) store.apply(placeSelected, [box]);
    },
  };
}

/**
 * Shows a band from the start to the pointer, and hands it over when it is dropped.
 * @type {(sheet: Sheet, start: Point, onDrop: (band: Box) => void, click: () => void) => Gesture}
 */
function banding(sheet, start, onDrop, click) {
  return {
    drag(to) {
      sheet.svg.querySelector(".band")?.remove();
      sheet.svg.append(rectangle(between(start, to), { class: "band" }));
    },
    drop: (at) => onDrop(between(start, at)),
    click,
  };
}

/** @type {(event: PointerEvent, start: Point, store: Store, sheet: Sheet) => Gesture} */
function gestureFor(event, start, store, sheet) {
  const { field, corner } = /** @type {SVGElement} */ (event.target).dataset;
  if (event.shiftKey || event.ctrlKey || event.metaKey) {
    const toggle = () => {
      if (field) store.apply(toggleSelected, Number(field));
    };
    return banding(sheet, start, (band) => store.apply(selectTouched, band), toggle);
  }
  if (corner) return resizing(store, Number(corner));
  if (field) return moving(store, Number(field), start);
  const unselect = () => store.apply(select, []);
  if (event.pointerType === "touch") return { click: unselect }; // A finger scrolls the form.
  const draw = (/** @type {Box} */ band) => {
    if (isLargeEnough(band)) store.apply(drawField, band);
  };
  return banding(sheet, start, draw, unselect);
}

/** @type {(store: Store, sheet: Sheet) => void} */
export function watchDrags(store, sheet) {
  const placeOf = (/** @type {PointerEvent} */ event) =>
    onPage(sheet.placeOf(event), shownSize(viewOf(store.state)));

  sheet.svg.onpointerdown = (press) => {
    if (press.button !== MAIN_BUTTON) return;
    sheet.frame.focus({ preventScroll: true });
    sheet.svg.setPointerCapture(press.pointerId);
    const gesture = gestureFor(press, placeOf(press), store, sheet);
    let isDrag = false;

    sheet.svg.onpointermove = (move) => {
      isDrag ||= Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY) > TREMBLE;
      if (isDrag) gesture.drag?.(placeOf(move));
    };
    sheet.svg.onpointerup = (release) => {
      if (isDrag) gesture.drop?.(placeOf(release));
      else gesture.click?.();
    };
  };
  sheet.svg.addEventListener("lostpointercapture", () => {
    sheet.svg.onpointermove = null;
    sheet.svg.onpointerup = null;
    sheet.svg.querySelector(".band")?.remove();
    store.apply(endStep);
  });
}
