// Draws the whole page, with each item's box and its reading.
import { open } from "./moving.mjs";
import { byId, element, rectangle, Sheet, shape } from "./page.mjs";
import { focusField } from "./panel.mjs";
import { pictureAddress } from "./server.mjs";

/** @import { Size } from "./page.mjs" */
/** @import { BoxedReading, Page, Reading } from "./server.mjs" */
/** @import { State } from "./state.mjs" */

const CHARACTER_WIDTH = 0.7; // in font sizes
// A reading's font size, in its box's heights.
const SIZE_BESIDE_THE_INK = 0.55;
const SIZE_IN_THE_CORNER = 0.42;

const sheet = new Sheet(byId("sheet"));

/**
 * Opens an item that was tapped, and brings its crop and the field into view.
 * @param {number} place
 */
export function openTapped(place) {
  open(place);
  focusField(); // A phone shows its keyboard only if this happens during the tap.
  const frame = byId("frame").getBoundingClientRect();
  const entry = byId("entry").getBoundingClientRect();
  if (frame.top < 0 || entry.top < 0 || entry.bottom > innerHeight) byId("panel").scrollIntoView();
}

/**
 * Draws a reading. It stands beside its ink where the box has room, and otherwise small, on the box's top edge.
 * @param {BoxedReading} reading
 * @param {number} usualHeight of the page's boxes; a taller one, such as a header, gets no larger a text
 */
function textOf({ text, state, box, ink }, usualHeight) {
  const [left, top, right, bottom] = box;
  const height = Math.min(bottom - top, usualHeight);
  const roomOnTheLeft = ink[0] - left;
  const roomOnTheRight = right - ink[2];
  const widthInSizes = (text.length + 0.5) * CHARACTER_WIDTH;
  const size = Math.min(SIZE_BESIDE_THE_INK * height, Math.max(roomOnTheLeft, roomOnTheRight) / widthInSizes);
  const smallSize = Math.min(
    SIZE_IN_THE_CORNER * height,
    (right - left) / Math.min(widthInSizes, text.length),
  );

  const style = { class: state, "dominant-baseline": "central" };
  if (size < smallSize) {
    const corner = { x: right, y: top + smallSize / 3, "text-anchor": "end", "font-size": smallSize };
    return shape("text", { ...style, ...corner }, text);
  }
  const inset = (size * CHARACTER_WIDTH) / 3;
  const side =
    roomOnTheLeft > roomOnTheRight
      ? { x: left + inset, "text-anchor": "start" }
      : { x: right - inset, "text-anchor": "end" };
  return shape("text", { ...style, ...side, y: (top + bottom) / 2, "font-size": size }, text);
}

/**
 * @param {Reading} reading
 * @param {number | undefined} current
 */
function classesOf({ state, place }, current) {
  return place === current ? `${state} current` : state;
}

/**
 * @param {Page} page
 * @param {number | undefined} current the place of the item that is shown
 */
function drawBoxes(page, current) {
  const boxes = page.boxes.map((reading) => {
    const box = rectangle(reading.box, { class: classesOf(reading, current), "data-place": reading.place });
    box.onclick = () => openTapped(reading.place);
    return box;
  });
  const written = page.boxes.filter(({ text }) => text);
  const heights = written.map(({ box }) => box[3] - box[1]).sort((one, other) => one - other);
  const usualHeight = heights[Math.floor(heights.length / 2)];
  sheet.boxes.replaceChildren(...boxes, ...written.map((reading) => textOf(reading, usualHeight)));

  const fields = page.fields.map((reading) => {
    const properties = { className: classesOf(reading, current), onclick: () => openTapped(reading.place) };
    return element("button", properties, `${reading.name}: ${reading.text}`);
  });
  byId("fields").replaceChildren(...fields);
  byId("fields").hidden = !fields.length;
}

/**
 * @param {Page} page
 * @param {number} turn
 */
function drawPicture(page, turn) {
  sheet.frame.hidden = !page.size;
  byId("picture-tools").hidden = !page.size;
  // Boxes lie on a page that is upright already.
  byId("turn").hidden = page.boxes.length > 0;
  for (const id of ["readings-switch", "invitation"]) byId(id).hidden = !page.boxes.length;
  if (!page.size) return;
  const [width, height] = page.size;
  /** @type {Size} */
  const size = turn % 180 ? [height, width] : [width, height];
  sheet.show(pictureAddress(page.number, page.turn + turn), size);
}

/**
 * @param {State} now
 * @param {Page} page
 */
function drawTools({ item, overview, showsReadings }, page) {
  byId("page-number").textContent = `${page.number + 1} of ${overview.pages.length}`;
  byId("previous", HTMLButtonElement).disabled = page.number === 0;
  byId("next", HTMLButtonElement).disabled = page.number === overview.pages.length - 1;
  byId("dismiss").hidden = !item;
  byId("dismiss").textContent = `${item?.isDismissed ? "Restore" : "Dismiss"} ${item?.dismisses}`;
  sheet.frame.classList.toggle("without-readings", !showsReadings);
}

/**
 * @param {State} now
 * @param {State} before
 */
export function drawSheet(now, before) {
  const { item, page, turn } = now;
  byId("whole").hidden = !page;
  if (!page) return;
  drawTools(now, page);
  if (page === before.page && turn === before.turn) return;
  const isTypedFromThePage = Boolean(item && !item.crop && page.size);
  document.querySelector("main")?.classList.toggle("from-the-page", isTypedFromThePage);
  drawPicture(page, turn);
  drawBoxes(page, item?.place);
  sheet.revealCurrent();
}
