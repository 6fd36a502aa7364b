// Draws the header and the panel: the item's crop, the field, and what is said about its text.
import { type } from "./entering.mjs";
import { byId, element } from "./page.mjs";
import { state } from "./state.mjs";

/** @import { State } from "./state.mjs" */

const label = byId("label", HTMLInputElement);
const rows = byId("rows", HTMLTextAreaElement);
const crop = byId("crop", HTMLImageElement);

/** The field that takes the keys: one line, or the rows of a whole table. */
export function field() {
  return state.item?.keyboard === "rows" ? rows : label;
}

export function focusField() {
  field().focus({ preventScroll: true });
}

/** @param {State} now */
function wordsAtTheEnd({ overview, which }) {
  const { waiting, rejectedLeft, hasRepeats, pages } = overview;
  if (!pages.length) return "";
  if (waiting.length) return `That was the last. Enter goes to the ${waiting.length} skipped.`;
  if (which === "accepted" && rejectedLeft) return `These are checked. Rejected items left: ${rejectedLeft}.`;
  const repeats = hasRepeats ? " But a number of the roster stands twice: see the list of pages." : "";
  return `All are checked and saved.${repeats}`;
}

/** @param {State} now */
function drawHeader({ overview }) {
  const { queue, waiting, downloads } = overview;
  byId("progress").textContent = `${queue.length - waiting.length} of ${queue.length} checked`;
  byId("downloads").replaceChildren(
    ...downloads.map((name) => element("a", { href: name, download: name }, name)),
  );
}

/** @param {State} now */
function drawItem({ item }) {
  crop.hidden = !item?.crop;
  if (item?.crop) crop.src = item.crop;
  byId("name").textContent = item?.name ?? "";
  byId("source").textContent = item?.where ?? "";
  byId("reason").textContent = item?.reason ?? "";
  const others = (item?.others ?? []).map((text) => element("button", { onclick: () => type(text) }, text));
  byId("others").replaceChildren("Or:", ...others);
  byId("others").hidden = !others.length;
}

/** @param {State} now */
function drawField({ item, text, isTyped, hasOtherKeyboard }) {
  const takesRows = field() === rows;
  label.hidden = takesRows;
  rows.hidden = !takesRows;
  byId("letters").hidden = takesRows;
  byId("confirm-key").textContent = takesRows ? "Ctrl+Enter" : "Enter";
  byId("none", HTMLButtonElement).disabled = takesRows || !item;

  const hasLetters = (item?.keyboard === "letters") !== hasOtherKeyboard;
  label.inputMode = hasLetters ? "text" : "decimal";
  byId("letters").textContent = hasLetters ? "123" : "abc";

  if (field().value !== text) field().value = text;
  // Selected, so that the first key replaces it. A whole table is edited instead.
  if (!isTyped && !takesRows) label.setSelectionRange(0, text.length);
}

/**
 * @param {State} now
 * @param {State} before
 */
export function drawPanel(now, before) {
  if (now.overview !== before.overview) drawHeader(now);
  if (now.item !== before.item) drawItem(now);
  drawField(now);
  if (now.item !== before.item) focusField();

  const instead = byId("instead");
  instead.textContent = now.item ? now.item.instead : wordsAtTheEnd(now);
  instead.hidden = !instead.textContent;
  byId("problem").textContent = now.problem;
  byId("hints").replaceChildren(
    ...now.hints.map(({ text, tone }) => element("p", { className: tone }, text)),
  );
  byId("undo", HTMLButtonElement).disabled = !now.history.length;
  byId("panel").ariaBusy = String(now.busy > 0);
  if (!now.busy) byId("which", HTMLSelectElement).value = now.which;
}
