// Transitions of the history. Every change of the template goes through `edit`, so each can be undone.
import { areEqual } from "./state.mjs";

/** @import { State, Template } from "./state.mjs" */

/**
 * Changes the template. Edits that name the same `step`, such as those of one drag, are undone together.
 * @type {(state: State, changes: Partial<Template>, step?: string | null) => State}
 */
export function edit(state, changes, step = null) {
  const template = { ...state.template, ...changes };
  if (areEqual(template, state.template)) return state;
  const joinsLastStep = step !== null && step === state.openStep;
  const past = joinsLastStep ? state.past : [...state.past, state.template];
  return { ...state, template, past, future: [], openStep: step, notice: "" };
}

/** @type {(state: State) => State} */
export const endStep = (state) => ({ ...state, openStep: null });

/** @type {(state: State, notice: string) => State} */
export const refuse = (state, notice) => ({ ...state, notice });

/** @type {(state: State, template: Template) => State} */
function bringBack(state, template) {
  const selected = state.selected.filter((id) => template.fields.some((field) => field.id === id));
  return { ...state, template, selected, typedName: null, openStep: null, notice: "" };
}

/** @type {(state: State) => State} */
export function undo(state) {
  const earlier = state.past.at(-1);
  if (!earlier) return state;
  const future = [...state.future, state.template];
  return { ...bringBack(state, earlier), past: state.past.slice(0, -1), future };
}

/** @type {(state: State) => State} */
export function redo(state) {
  const later = state.future.at(-1);
  if (!later) return state;
  const past = [...state.past, state.template];
  return { ...bringBack(state, later), past, future: state.future.slice(0, -1) };
}
