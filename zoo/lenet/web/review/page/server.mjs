// What the page asks of its server, and the types of the answers. views.py and site.py are the other end.
import { ask } from "./page.mjs";

/** @import { Box, Size } from "./page.mjs" */

/** @typedef {"rejected" | "accepted"} Which the queue that a person works through */
/** @typedef {{text: string, tone: string}} Hint a line under the field: a name, a warning or a sum */

/**
 * @typedef {object} Item
 * @property {number} place its line in the results, from 0
 * @property {string} version changes with every entry
 * @property {number} page its number in the list of pages
 * @property {string} where its file and page
 * @property {string} name its field or cell
 * @property {string} reason
 * @property {string} text its answer so far, or the reader's guess
 * @property {string[]} others further likely readings
 * @property {Hint[]} hints
 * @property {"digits" | "letters" | "rows"} keyboard "rows" is for a page whose whole table must be typed
 * @property {boolean} isOpen whether it waits for a person
 * @property {boolean} isDismissed
 * @property {"page" | "table"} dismisses what is dismissed with it
 * @property {string | null} crop its picture, as a data address
 * @property {string} instead what to say if it has none
 */

/** @typedef {{place: number, name: string, text: string, state: string}} Reading an item on its page */
/** @typedef {Reading & {box: Box, ink: Box}} BoxedReading */

/**
 * @typedef {object} Page
 * @property {number} number
 * @property {Size | null} size when upright; null if it has no picture
 * @property {number} turn the degrees that bring it upright
 * @property {BoxedReading[]} boxes
 * @property {Reading[]} fields those without a box, as the page did not align
 */

/** @typedef {{title: string, person: string, status: string, tone: string, start: number}} PageRow */

/**
 * @typedef {object} Overview
 * @property {number[]} queue places, in their order
 * @property {number[]} waiting those of them that are not checked
 * @property {number} rejectedLeft
 * @property {boolean} hasRepeats whether a number of the roster stands twice
 * @property {PageRow[]} pages
 * @property {string[]} downloads
 */

/** @typedef {{place: number, seen: string, entered: string}[]} Undo what the changed lines were before */
/** @typedef {{objection: string, hints: Hint[]}} Remarks on a text that is not saved */
/** @typedef {{undo: Undo, hasReopened: boolean, openOnPage: number[]}} Saved */
/** @typedef {{isStale: true}} Stale another tab has changed the item */

/** @type {(which: Which) => Promise<Overview>} */
export const overview = (which) => ask(`${which}.json`);

/** @type {(place: number) => Promise<Item>} */
export const item = (place) => ask(`items/${place}.json`);

/** @type {(number: number) => Promise<Page>} */
export const page = (number) => ask(`pages/${number}.json`);

/** @type {(number: number, turn: number) => string} */
export const pictureAddress = (number, turn) => `pages/${number}-${turn % 360}.jpg`;

/** @type {(item: Item, label: string) => Promise<Remarks>} */
export const check = ({ place }, label) => ask("check", { place, label });

/** @type {(item: Item, label: string | null, overrule: boolean) => Promise<Saved | Remarks | Stale>} */
export const enter = ({ place, version }, label, overrule) =>
  ask("entry", { place, seen: version, label, overrule });

/** @type {(item: Item, dismissed: boolean) => Promise<Saved | Stale>} */
export const dismiss = ({ place, version }, dismissed) => ask("dismiss", { place, seen: version, dismissed });

/** @type {(earlier: Undo) => Promise<{isStale?: true}>} */
export const undo = (earlier) => ask("undo", earlier);
