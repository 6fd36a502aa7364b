// Draws the list of pages, each with its person and what is left to do on it.
import { byId, element } from "./page.mjs";
import { openTapped } from "./sheet.mjs";

/** @import { PageRow } from "./server.mjs" */
/** @import { State } from "./state.mjs" */

const list = byId("pages");

/** @param {PageRow} row */
function rowOf({ title, person, status, tone, start }) {
  const button = element(
    "button",
    { onclick: () => openTapped(start) },
    element("span", { className: person ? "note" : "" }, title),
    element("span", {}, person),
    element("span", { className: tone }, status),
  );
  return element("li", {}, button);
}

/**
 * Replaces only the rows that have changed, as there may be thousands.
 * @param {PageRow[]} rows
 * @param {PageRow[]} oldRows
 */
function drawRows(rows, oldRows) {
  if (rows.length !== oldRows.length) {
    list.replaceChildren();
    for (const row of rows) list.append(rowOf(row));
    return;
  }
  rows.forEach((row, number) => {
    if (JSON.stringify(row) !== JSON.stringify(oldRows[number]))
      list.children[number].replaceWith(rowOf(row));
  });
}

/**
 * Marks a page's row, and scrolls the list to it, but never the window.
 * @param {number | undefined} number
 */
function markCurrent(number) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = number === undefined ? null : list.children[number];
  if (!(row instanceof HTMLElement)) return;
  row.ariaCurrent = "page";
  const top = row.offsetTop - list.scrollTop;
  const isInView = top >= 0 && top + row.offsetHeight <= list.clientHeight;
  if (!isInView) list.scrollTop = row.offsetTop - list.clientHeight / 2;
}

/**
 * @param {State} now
 * @param {State} before
 */
export function drawPages(now, before) {
  if (now.overview !== before.overview) drawRows(now.overview.pages, before.overview.pages);
  if (now.overview !== before.overview || now.page !== before.page) markCurrent(now.page?.number);
}
