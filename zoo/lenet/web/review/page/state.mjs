// The page's one state. Only the transitions in this file change it, and each one draws the page again.

/** @import { Hint, Item, Overview, Page, Remarks, Undo, Which } from "./server.mjs" */

/**
 * @typedef {object} State
 * @property {Which} which
 * @property {Overview} overview
 * @property {Item | null} item null past the queue's end
 * @property {Page | null} page the item's, or the last one that was shown
 * @property {number | null} anchor the last place of the queue that was shown
 * @property {boolean} isBrowsing whether the person chose this page, and not the queue
 * @property {string} text in the field
 * @property {boolean} isTyped whether that is the person's own typing, and not the item's text
 * @property {{label: string | null} | null} objected the entry that a second confirmation would keep
 * @property {Record<number, string>} drafts whole tables that were typed and not saved, by their places
 * @property {string} problem
 * @property {Hint[]} hints
 * @property {{place: number, undo: Undo, draft?: string}[]} history the saved changes, each with any typed table
 * @property {number} turn the degrees by which the person has turned the page
 * @property {boolean} showsReadings
 * @property {boolean} hasOtherKeyboard than the one that suits the item
 * @property {number} busy how many actions are running or waiting their turn
 * @property {number} pressedAt when an entry was last sent or objected to
 * @property {number} haltedAt when typing last ran ahead of an entry that failed
 */

/** @type {Readonly<State>} */
export let state = {
  which: "rejected",
  overview: { queue: [], waiting: [], rejectedLeft: 0, hasRepeats: false, pages: [], downloads: [] },
  item: null,
  page: null,
  anchor: null,
  isBrowsing: false,
  text: "",
  isTyped: false,
  objected: null,
  drafts: {},
  problem: "",
  hints: [],
  history: [],
  turn: 0,
  showsReadings: true,
  hasOtherKeyboard: false,
  busy: 0,
  pressedAt: -Infinity,
  haltedAt: -Infinity,
};

/** @type {((now: State, before: State) => void)[]} */
const listeners = [];

/** @param {(now: State, before: State) => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<State>} changes */
function change(changes) {
  const before = state;
  state = { ...state, ...changes };
  for (const listener of listeners) listener(state, before);
}

/** What the person has typed in the one-line field and not saved. A whole table is kept as a draft instead. */
export function unsavedText() {
  const { item, text, isTyped, objected } = state;
  const isOwn = isTyped || text !== item?.text || Boolean(objected?.label);
  return isOwn && item?.keyboard !== "rows" ? text.trim() : "";
}

/** Whether closing the tab would lose something that the person has typed. */
export function hasUnsavedTyping() {
  return Boolean(unsavedText()) || Object.values(state.drafts).some((draft) => draft.trim());
}

/** @param {Item | null} item */
function startingTextOf(item) {
  return item ? (state.drafts[item.place] ?? item.text) : "";
}

/**
 * @param {Which} which
 * @param {Overview} overview
 */
export function queueLoaded(which, overview) {
  change({ which, overview, anchor: which === state.which ? state.anchor : null });
}

/**
 * Keys that were typed ahead stay in the field, since they were meant for this item.
 * @param {Item | null} item
 * @param {Page | null} page
 * @param {boolean} isBrowsing
 */
export function itemShown(item, page, isBrowsing) {
  const isInQueue = item && state.overview.queue.includes(item.place);
  change({
    item,
    page,
    isBrowsing,
    anchor: isInQueue ? item.place : state.anchor,
    text: state.isTyped ? state.text : startingTextOf(item),
    objected: null,
    problem: "",
    hints: state.isTyped ? [] : (item?.hints ?? []),
    turn: page?.number === state.page?.number ? state.turn : 0,
    hasOtherKeyboard: false,
  });
}

/** @param {string} text */
export function textTyped(text) {
  const { item } = state;
  const drafts = item?.keyboard === "rows" ? { ...state.drafts, [item.place]: text } : state.drafts;
  change({ text, drafts, isTyped: true, objected: null });
}

/** @param {Remarks} remarks */
export function textChecked({ objection, hints }) {
  change({ problem: objection, hints });
}

export function typingDropped() {
  const { item } = state;
  change({
    text: startingTextOf(item),
    hints: item?.hints ?? [],
    isTyped: false,
    objected: null,
    problem: "",
  });
}

/** The field is emptied, and so is ready for the next item's keys. */
export function entrySent() {
  change({ text: "", isTyped: false, pressedAt: performance.now() });
}

/**
 * The entry comes back into the field. Any keys that were typed ahead of it are out of step.
 * @param {string | null} label
 */
export function entryReturned(label) {
  const ranAhead = state.isTyped || state.busy > 1;
  const haltedAt = ranAhead ? performance.now() : state.haltedAt;
  change({ text: label ?? state.item?.text ?? "", isTyped: false, haltedAt });
}

/**
 * @param {string | null} label
 * @param {Hint[]} hints
 */
export function entryObjectedTo(label, hints) {
  change({ objected: { label }, hints, pressedAt: performance.now() });
}

/**
 * @param {number} place
 * @param {Undo} undo
 */
export function changeSaved(place, undo) {
  const { [place]: draft, ...drafts } = state.drafts;
  change({ history: [...state.history, { place, undo, draft }], drafts });
}

/** A table that was typed comes back as a draft, so that it need not be typed again. */
export function changeUndone() {
  const last = state.history.at(-1);
  const drafts = last?.draft ? { ...state.drafts, [last.place]: last.draft } : state.drafts;
  change({ history: state.history.slice(0, -1), drafts });
}

export function typingRanAhead() {
  change({ haltedAt: performance.now() });
}

/** @param {string} problem */
export function problemFound(problem) {
  change({ problem });
}

export function actionQueued() {
  change({ busy: state.busy + 1 });
}

export function actionEnded() {
  change({ busy: state.busy - 1 });
}

export function pageTurned() {
  change({ turn: (state.turn + 90) % 360 });
}

/** @param {boolean} showsReadings */
export function readingsSwitched(showsReadings) {
  change({ showsReadings });
}

export function keyboardSwitched() {
  change({ hasOtherKeyboard: !state.hasOtherKeyboard });
}
