// Transitions for what is typed: names, the controls of the selected fields, and the template's own keys.
import { edit, refuse } from "./history.mjs";
import { numbered, renamedInSums } from "./names.mjs";
import { namesOf, selectedFields } from "./state.mjs";

/** @import { State } from "./state.mjs" */

/** @type {(state: State, typedName: string) => State} */
export const typeName = (state, typedName) => ({ ...state, typedName, notice: "" });

/** @type {(state: State) => State} */
export const dropTypedName = (state) => ({ ...state, typedName: null, notice: "" });

/**
 * Gives the typed name to the selected field, in the sums too. Several fields are numbered.
 * A name that cannot be given stays in its control, with a notice.
 * @type {(state: State) => State}
 */
export function confirmName(state) {
  if (state.typedName === null) return state;
  const chosen = selectedFields(state);
  const typed = state.typedName.trim();
  if (!typed) return dropTypedName(state);

  const wanted = chosen.length > 1 ? numbered(typed, chosen.length) : [typed];
  const { fields, sums } = state.template;
  const taken = fields.find((field) => !chosen.includes(field) && wanted.includes(field.name));
  if (taken) return refuse(state, `Not renamed: another field is already named ${taken.name}.`);

  const newNames = new Map(chosen.map((field, place) => [field.name, wanted[place]]));
  return edit(dropTypedName(state), {
    fields: fields.map((field) => ({ ...field, name: newNames.get(field.name) ?? field.name })),
    sums: renamedInSums(sums, namesOf(fields), newNames),
  });
}

/**
 * Sets one control of every selected field.
 * @type {(state: State, control: string, value: string | boolean) => State}
 */
export function setControl(state, control, value) {
  const changes = { [control]: value };
  // A field has a grammar or a pattern, and never both.
  if (value && control === "grammar") changes.pattern = "";
  if (value && control === "pattern") changes.grammar = "";
  const fields = state.template.fields.map((field) =>
    state.selected.includes(field.id) ? { ...field, controls: { ...field.controls, ...changes } } : field,
  );
  return edit(state, { fields }, control);
}

/** @type {(state: State, setting: "sums" | "decimalMark" | "brackets", text: string) => State} */
export const setSetting = (state, setting, text) => edit(state, { [setting]: text }, setting);

/**
 * States that the field which was selected last is the total of the other selected ones.
 * @type {(state: State) => State}
 */
export function addSum(state) {
  const chosen = selectedFields(state);
  const total = chosen.find(({ id }) => id === state.selected.at(-1));
  if (!total) return state;
  const parts = chosen.filter((field) => field !== total);
  const sum = `${total.name} = ${namesOf(parts).join(" + ")}`;
  const others = state.template.sums.split("\n").filter((line) => line.trim() && line !== sum);
  return edit(state, { sums: [...others, sum].join("\n") });
}
