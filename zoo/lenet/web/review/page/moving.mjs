// Moves between items and pages. Nothing on the screen changes until all of the next item has arrived.
import * as server from "./server.mjs";
import { itemShown, problemFound, queueLoaded, state, typingDropped, unsavedText } from "./state.mjs";
import { inTurn } from "./turns.mjs";

/** @import { Which } from "./server.mjs" */

/**
 * Shows an item with its page. Without a place it shows the queue's end, beside the last page.
 * @param {number | undefined} place
 */
export async function show(place, isBrowsing = false) {
  const item = place === undefined ? null : await server.item(place);
  const pageNumber = item?.page ?? state.page?.number;
  const page = pageNumber === undefined ? null : await server.page(pageNumber);
  itemShown(item, page, isBrowsing);
}

/** @param {Which} which */
export async function loadQueue(which = state.which) {
  queueLoaded(which, await server.overview(which));
}

/** @param {Which} which */
export async function showFirstWaiting(which = state.which) {
  await loadQueue(which);
  await show(state.overview.waiting[0]);
}

/** Where the person is in the queue: -1 before its start, and its length past its end. */
function position() {
  const { queue } = state.overview;
  return state.item ? queue.indexOf(state.anchor ?? -1) : queue.length;
}

export function showNextWaiting() {
  const waiting = new Set(state.overview.waiting);
  const fromHere = state.overview.queue.slice(Math.max(position(), 0));
  return show(fromHere.find((place) => waiting.has(place)));
}

/** From an item outside the queue, a step either way leads back to where the person left it. */
function isAtTheAnchor() {
  return !state.item || state.item.place === state.anchor;
}

/**
 * Leaves the item, and drops what was typed for it. It says so, since a spreadsheet would have kept that.
 * @param {() => Promise<void>} action
 */
export function leaveFor(action) {
  const dropped = unsavedText();
  typingDropped();
  inTurn(async () => {
    await action();
    if (dropped) problemFound(`Not saved: you typed ${dropped}, and left its item without confirming it.`);
  });
}

/** @param {1 | -1} direction */
export function step(direction) {
  leaveFor(() => {
    const wanted = position() + (isAtTheAnchor() ? direction : 0);
    return show(state.overview.queue[Math.max(wanted, 0)]);
  });
}

/** @param {1 | -1} direction */
export function stepPage(direction) {
  leaveFor(async () => {
    const row = state.overview.pages[state.page ? state.page.number + direction : 0];
    if (row) await show(row.start, true);
  });
}

/** @param {number} place */
export function open(place) {
  leaveFor(() => show(place, true));
}

/** @param {Which} which */
export function chooseQueue(which) {
  leaveFor(() => showFirstWaiting(which));
}
