// Transitions of the selection.
import { overlap } from "./boxes.mjs";
import { shownBox } from "./state.mjs";
import { confirmName } from "./typing.mjs";

/** @import { Box } from "./boxes.mjs" */
/** @import { State } from "./state.mjs" */

/**
 * A name that is still being typed goes to the fields that it was typed for.
 * @type {(state: State, ids: number[]) => State}
 */
export function select(state, ids) {
  return { ...confirmName(state), selected: [...new Set(ids)], typedName: null, openStep: null };
}

/** @type {(state: State) => State} */
export function selectAll(state) {
  const ids = state.template.fields.map(({ id }) => id);
  return select(state, ids);
}

/** @type {(state: State, id: number) => State} */
export function toggleSelected(state, id) {
  const others = state.selected.filter((other) => other !== id);
  return select(state, state.selected.includes(id) ? others : [...others, id]);
}

/**
 * Adds the fields of the list from the one that was selected last up to this one.
 * @type {(state: State, id: number) => State}
 */
export function selectUpTo(state, id) {
  const ids = state.template.fields.map((field) => field.id);
  const from = ids.indexOf(state.selected.at(-1) ?? id);
  const to = ids.indexOf(id);
  const run = from <= to ? ids.slice(from, to + 1) : ids.slice(to, from + 1).reverse();
  return select(state, [...state.selected, ...run]);
}

/**
 * Adds the fields that a band touches.
 * @type {(state: State, band: Box) => State}
 */
export function selectTouched(state, band) {
  const touched = state.template.fields.filter((field) => overlap(shownBox(state, field), band));
  return select(state, [...state.selected, ...touched.map(({ id }) => id)]);
}
