// Transitions that add, delete, move, split and reorder fields, and that turn the form.
import { asStored, cellsOf, grown, isLargeEnough, moved, overlap, shownSize } from "./boxes.mjs";
import { edit, refuse } from "./history.mjs";
import { freeName, isInSums, numbered } from "./names.mjs";
import { select } from "./selecting.mjs";
import { areEqual, namesOf, selectedFields, shownBox, viewOf } from "./state.mjs";

/** @import { Box, Point } from "./boxes.mjs" */
/** @import { Field, State } from "./state.mjs" */
/** @typedef {Pick<Field, "name" | "box" | "controls">} Proposal */

const MOST_FIELDS = 1000; // that `lenet form` takes
const NEXT_ROW = 1.3; // how far below the last box a new one goes, in that box's heights

/**
 * New fields, with ids of their own and with names that the `others` do not have.
 * @type {(state: State, proposals: Proposal[], others: Field[]) => Field[]}
 */
function newFields(state, proposals, others) {
  const taken = namesOf(others);
  return proposals.map(({ name: wanted, box, controls }, place) => {
    const name = freeName(wanted, taken);
    taken.push(name);
    return { id: state.nextId + place, name, box, controls, origin: null };
  });
}

/**
 * Moves the next free id past those of these new fields.
 * @type {(state: State, fields: Field[]) => State}
 */
const reserveIdsOf = (state, fields) => ({ ...state, nextId: state.nextId + fields.length });

/**
 * Adds a field with this box, as it is shown, and selects it.
 * @type {(state: State, box: Box) => State}
 */
export function drawField(state, box) {
  const unselected = select(state, []);
  const { fields } = unselected.template;
  const added = newFields(state, [{ name: "", box: asStored(box, viewOf(state)), controls: {} }], fields);
  const edited = edit(reserveIdsOf(unselected, added), { fields: [...fields, ...added] });
  return select(edited, [added[0].id]);
}

/**
 * Adds a field under the selected one or the last, for those who cannot drag.
 * @type {(state: State) => State}
 */
export function addField(state) {
  const size = shownSize(viewOf(state));
  const above = selectedFields(state).at(-1) ?? state.template.fields.at(-1);
  const [, topMiddle] = cellsOf([0, 0, ...size], 3, 20); // to go below, on a form without fields
  const box = above ? shownBox(state, above) : topMiddle;
  const [, top, , bottom] = box;
  const [below] = moved([box], [0, Math.round(NEXT_ROW * (bottom - top))], size);
  return drawField(state, below);
}

/**
 * Adds the proposed boxes that no field covers yet.
 * @type {(state: State, proposals: Proposal[]) => State}
 */
export function addProposed(state, proposals) {
  const { fields } = state.template;
  const missing = proposals.filter(({ box }) => !fields.some((field) => overlap(field.box, box)));
  if (!missing.length) return refuse(state, "No more boxes were found. Drag on the form to draw one.");
  const added = newFields(state, missing, fields);
  return edit(reserveIdsOf(state, added), { fields: [...fields, ...added] });
}

/**
 * Puts the proposals in place of the fields, unless a person has worked on those. It is no step to undo.
 * @type {(state: State, proposals: Proposal[]) => State}
 */
export function startFromProposed(state, proposals) {
  if (!areEqual(state.template.fields, state.untouched) || state.typedName !== null) return state;
  const fields = newFields(state, proposals, []);
  const template = { ...state.template, fields };
  return { ...reserveIdsOf(state, fields), template, untouched: fields, selected: [] };
}

/** @type {(state: State) => State} */
export function deleteSelected(state) {
  const fields = state.template.fields.filter(({ id }) => !state.selected.includes(id));
  return edit({ ...state, selected: [], typedName: null }, { fields });
}

/**
 * Gives the selected fields these boxes, as they are shown.
 * @type {(state: State, boxes: Box[]) => State}
 */
export function placeSelected(state, boxes) {
  const chosen = selectedFields(state);
  const fields = state.template.fields.map((field) => {
    const box = boxes[chosen.indexOf(field)];
    return box ? { ...field, box: asStored(box, viewOf(state)) } : field;
  });
  return edit(state, { fields }, "placing");
}

/** @type {(state: State) => Box[]} */
export const selectedBoxes = (state) => selectedFields(state).map((field) => shownBox(state, field));

/** @type {(state: State, by: Point) => State} */
export function moveSelected(state, by) {
  return placeSelected(state, moved(selectedBoxes(state), by, shownSize(viewOf(state))));
}

/** @type {(state: State, by: Point) => State} */
export function growSelected(state, by) {
  const boxes = selectedBoxes(state).map((box) => grown(box, by, shownSize(viewOf(state))));
  return placeSelected(state, boxes);
}

/**
 * Moves each selected field one place in the list, which is the order of the results.
 * @type {(state: State, way: "earlier" | "later") => State}
 */
export function reorderSelected(state, way) {
  const fields = [...state.template.fields];
  const isSelected = (/** @type {number} */ place) => state.selected.includes(fields[place].id);
  if (way === "later") fields.reverse();
  for (let place = 1; place < fields.length; place++) {
    if (isSelected(place) && !isSelected(place - 1)) {
      [fields[place - 1], fields[place]] = [fields[place], fields[place - 1]];
    }
  }
  if (way === "later") fields.reverse();
  return edit(state, { fields });
}

/**
 * Puts equal cells in place of the one selected field, and selects them.
 * @type {(state: State, columns: number, rows: number) => State}
 */
export function splitSelected(state, columns, rows) {
  const count = columns * rows;
  const areCounts = [columns, rows].every((number) => Number.isInteger(number) && number > 0);
  if (!areCounts || count < 2 || count > MOST_FIELDS) {
    return refuse(state, `Not split: give whole numbers that make from 2 to ${MOST_FIELDS} cells.`);
  }
  const [whole] = selectedFields(state);
  const boxes = cellsOf(shownBox(state, whole), columns, rows);
  if (!boxes.every(isLargeEnough)) return refuse(state, "Not split: the cells would be too small.");

  const { fields } = state.template;
  const others = fields.filter((field) => field !== whole);
  const wanted = numbered(whole.name, count);
  const clashes = wanted.some((name) => namesOf(others).includes(name));
  // The first cell of q3 would be q3 again, and a sum would then count that cell alone.
  const isSummed = isInSums(whole.name, state.template.sums, namesOf(fields));
  const names =
    clashes || (isSummed && wanted.includes(whole.name)) ? numbered(`${whole.name}.`, count) : wanted;
  const controls = { ...whole.controls, pattern: "" }; // A comb's pattern counts the digits of the whole.
  const proposals = boxes.map((box, place) => ({
    name: names[place],
    box: asStored(box, viewOf(state)),
    controls,
  }));
  // Through its origin, a cell also gets those keys of the whole that the page has no control for.
  const cells = newFields(state, proposals, others).map((cell) => ({ ...cell, origin: whole.origin }));
  const edited = edit(reserveIdsOf(state, cells), {
    fields: fields.toSpliced(fields.indexOf(whole), 1, ...cells),
  });
  return { ...edited, selected: cells.map(({ id }) => id), typedName: null };
}

/**
 * Turns the form clockwise by a quarter. The stored boxes stay as they are.
 * @type {(state: State) => State}
 */
export const turnForm = (state) => edit(state, { turn: (state.template.turn + 270) % 360 });
