// Saves what a person types, says or dismisses, and guards against presses that were not meant.
import { leaveFor, loadQueue, show, showFirstWaiting, showNextWaiting } from "./moving.mjs";
import * as server from "./server.mjs";
import {
  changeSaved,
  changeUndone,
  entryObjectedTo,
  entryReturned,
  entrySent,
  problemFound,
  state,
  textChecked,
  textTyped,
  typingDropped,
  typingRanAhead,
} from "./state.mjs";
import { inTurn } from "./turns.mjs";

/** @import { Item, Saved } from "./server.mjs" */
/** @typedef {"key" | "tap"} Press */

// In milliseconds. A second press that comes sooner would act on an item that nobody has seen.
const BOUNCE = { key: 150, tap: 450 };
const PAUSE = 700; // After keys have run ahead of a failed entry, none is taken until they rest this long.

/** @param {string} text */
export function type(text) {
  textTyped(text);
  checkTyping();
}

/** Asks the server what to say of the typed text. Keys that were typed ahead wait for their item. */
export async function checkTyping() {
  const { item, text } = state;
  if (!item || !state.isTyped || state.busy) return;
  // A server that has stopped is reported when the entry is confirmed.
  const remarks = await server.check(item, text).catch(() => null);
  const isStillTyped = state.isTyped && state.item === item && state.text === text;
  if (remarks && isStillTyped) textChecked(text.trim() ? remarks : { objection: "", hints: [] });
}

/**
 * Shows what another tab has made of an item, and fails the action that came too late.
 * @param {number} place
 */
async function showChangedElsewhere(place) {
  typingDropped();
  await loadQueue();
  await show(place, state.isBrowsing);
  throw new Error("Not saved: another tab has changed this item, and this is its entry.");
}

/**
 * Goes on after an entry. A page that the person chose, or whose total has come back, is finished first.
 * @param {Item} item as it was before the entry
 * @param {string | null} label
 * @param {Saved} saved
 */
async function goOnFrom(item, label, { hasReopened, openOnPage }) {
  await loadQueue();
  const nextOnPage = openOnPage.find((place) => place > item.place) ?? openOnPage[0];
  if (nextOnPage !== undefined && (state.isBrowsing || hasReopened))
    return show(nextOnPage, state.isBrowsing);
  const isCorrection = state.isBrowsing && !item.isOpen && label !== item.text;
  return isCorrection ? show(item.place, true) : showNextWaiting();
}

/** @param {string | null} label null says that it is no number */
async function save(label) {
  const { item } = state;
  if (!item) {
    if (!label) return showFirstWaiting();
    entryReturned(label);
    throw new Error("Not saved: no item is open. Click a box or a page first.");
  }
  const answer = await server.enter(item, label, state.objected?.label === label).catch((error) => {
    entryReturned(label);
    throw new Error(`Not saved: ${error.message}`);
  });
  if ("undo" in answer) {
    changeSaved(item.place, answer.undo);
    return goOnFrom(item, label, answer);
  }
  entryReturned(label);
  if ("isStale" in answer) return showChangedElsewhere(item.place);
  entryObjectedTo(label, answer.hints);
  throw new Error(
    `${answer.objection} ${label === null ? "Say so again to go on." : "Confirm again to keep it."}`,
  );
}

/**
 * Saves an entry, unless the press was meant for another item or came before this one could be seen.
 * @param {Press} press
 * @param {string | null} label
 */
function enter(press, label) {
  if (performance.now() - state.haltedAt < PAUSE) {
    typingRanAhead();
    typingDropped();
    return problemFound("Not saved: your keys ran ahead of the items. Go on from this one.");
  }
  // What a person has typed needs no look at the item. Confirming a guess does.
  const isUnseen = state.busy > 0 || performance.now() - state.pressedAt < BOUNCE[press];
  if (isUnseen && !state.isTyped) {
    // An ignored Esc puts the keys that follow it out of step with the items.
    if (label === null && state.busy) typingRanAhead();
    return;
  }
  entrySent();
  inTurn(() => save(label));
}

/** @param {Press} press */
export function confirm(press) {
  enter(press, state.text);
}

/** @param {Press} press */
export function sayNoNumber(press) {
  if (state.item && state.item.keyboard !== "rows") enter(press, null);
}

/** Esc drops the typing, or an entry that was objected to. Only with neither does it say "no number". */
export function pressEscape() {
  const holdsOwnText = state.isTyped || (!state.busy && state.text !== (state.item?.text ?? ""));
  if (holdsOwnText || state.objected?.label) typingDropped();
  else sayNoNumber("key");
}

/** Dismisses the item's page, or restores it. */
export function switchDismissal() {
  if (state.busy || performance.now() - state.pressedAt < BOUNCE.tap) return;
  const { item } = state;
  if (!item) return;
  entrySent();
  leaveFor(async () => {
    const answer = await server.dismiss(item, !item.isDismissed);
    if ("isStale" in answer) return showChangedElsewhere(item.place);
    changeSaved(item.place, answer.undo);
    await loadQueue();
    return item.isOpen ? showNextWaiting() : show(item.place, true);
  });
}

export function undo() {
  leaveFor(async () => {
    const last = state.history.at(-1);
    if (!last) return;
    const { isStale } = await server.undo(last.undo);
    changeUndone();
    if (isStale) return showChangedElsewhere(last.place);
    await loadQueue();
    return show(last.place, state.isBrowsing);
  });
}
