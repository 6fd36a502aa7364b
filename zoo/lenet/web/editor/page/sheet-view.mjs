// Shows the form with the boxes of its fields.
import { selectedBoxes } from "./arranging.mjs";
import { cornersOf, shownSize } from "./boxes.mjs";
import { rectangle, shape } from "./page.mjs";
import { shownBox, viewOf } from "./state.mjs";

/** @import { Box } from "./boxes.mjs" */
/** @import { Sheet } from "./page.mjs" */
/** @import { State } from "./state.mjs" */
/** @import { Store } from "./store.mjs" */

const LABEL_HEIGHT = 13; // in pixels of the screen, as is the next
const HANDLE_REACH = 5;
const LETTER_WIDTH = 0.65; // of a label's height, at the most for usual names

/**
 * Draws a field's name. It stands inside its box, where it hides no caption, and shrinks to fit.
 * @type {(name: string, box: Box, screenPixel: number) => Element}
 */
function label(name, [left, top, right], screenPixel) {
  const height = Math.min(LABEL_HEIGHT * screenPixel, (right - left) / (LETTER_WIDTH * (name.length + 1)));
  return shape("text", { x: left + height / 3, y: top + 1.1 * height, "font-size": height }, name);
}

/** @type {(box: Box, screenPixel: number) => Element[]} */
function handles(box, screenPixel) {
  const reach = HANDLE_REACH * screenPixel;
  return cornersOf(box).map(([x, y], corner) =>
    rectangle([x - reach, y - reach, x + reach, y + reach], { class: "corner", "data-corner": corner }),
  );
}

/** @type {(state: State, sheet: Sheet) => void} */
function draw(state, sheet) {
  const size = shownSize(viewOf(state));
  sheet.show(`form-${state.template.turn}.png`, size);
  const screenPixel = size[0] / (sheet.svg.getBoundingClientRect().width || 1); // in the form's pixels
  const shapes = state.template.fields.flatMap((field) => {
    const box = shownBox(state, field);
    const look = state.selected.includes(field.id) ? "current" : "";
    return [rectangle(box, { class: look, "data-field": field.id }), label(field.name, box, screenPixel)];
  });
  const corners = state.selected.length === 1 ? handles(selectedBoxes(state)[0], screenPixel) : [];
  sheet.boxes.replaceChildren(...shapes, ...corners);
}

/** @type {(store: Store, sheet: Sheet) => void} */
export function showSheet(store, sheet) {
  store.watch((state) => draw(state, sheet));
  new ResizeObserver(() => draw(store.state, sheet)).observe(sheet.svg);
}
