// The page's one state, and what can be worked out from it. Only transitions make a new one: see store.mjs.
import { asShown } from "./boxes.mjs";

/** @import { Box, Size, View } from "./boxes.mjs" */

/**
 * @typedef {object} Field
 * @property {number} id It stays the same through renaming and reordering.
 * @property {string} name
 * @property {Box} box As the image lies in its file.
 * @property {Record<string, string | boolean>} controls As they were typed. The server makes keys of them.
 * @property {string | null} origin Its name in the text that the page started from.
 */

/**
 * @typedef {object} Template All that Save writes, and that Undo brings back.
 * @property {Field[]} fields
 * @property {string} sums One to a line.
 * @property {number} turn
 * @property {string} decimalMark
 * @property {string} brackets
 */

/** @typedef {{ name: string, isAccepted: boolean, text: string }} Reading */
/** @typedef {{ template: Template, problem: string, readings: Reading[] }} Trial */

/**
 * @typedef {object} State
 * @property {Size} size Of the image, as it lies in its file.
 * @property {Template} template
 * @property {number} nextId
 * @property {number[]} selected The ids of fields, in the order in which they were selected.
 * @property {string | null} typedName What stands in the name's control, until it is confirmed.
 * @property {Template[]} past
 * @property {Template[]} future
 * @property {string | null} openStep Further edits of this kind join the last step of the history.
 * @property {Template | null} saved What the file holds, if there is one.
 * @property {string} version Of the file, as this page last saw it.
 * @property {Field[] | null} untouched The fields, if all were proposed and none has been edited since.
 * @property {number} searches How many requests for proposed boxes are on their way.
 * @property {{ name: string } | null} filled The page that the template is tried on.
 * @property {Trial | null} trial The server's last word on a template.
 * @property {string} notice Why the last action was not done.
 */

/** @type {(state: State) => View} */
export const viewOf = ({ size, template }) => ({ size, turn: template.turn });

/** @type {(state: State, field: Field) => Box} */
export const shownBox = (state, field) => asShown(field.box, viewOf(state));

/**
 * In the order of the template.
 * @type {(state: State) => Field[]}
 */
export const selectedFields = ({ template, selected }) =>
  template.fields.filter(({ id }) => selected.includes(id));

/** @type {(fields: Field[]) => string[]} */
export const namesOf = (fields) => fields.map(({ name }) => name);

/** @type {(one: unknown, other: unknown) => boolean} */
export const areEqual = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @type {(state: State) => boolean} */
export const isSaved = (state) => state.typedName === null && areEqual(state.template, state.saved);

/**
 * Whether closing the page would lose something that a person did.
 * @type {(state: State) => boolean}
 */
export const hasUnsavedWork = (state) =>
  !isSaved(state) && (state.typedName !== null || state.past.length + state.future.length > 0);

/**
 * A trial holds only for the very template that was tried.
 * @type {(state: State) => Trial | null}
 */
export const currentTrial = ({ trial, template }) => (trial?.template === template ? trial : null);
