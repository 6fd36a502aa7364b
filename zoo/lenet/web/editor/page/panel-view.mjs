// Shows the controls of the selected fields and of the whole template, and passes on what is typed in them.
import { deleteSelected, reorderSelected, splitSelected } from "./arranging.mjs";
import { endStep } from "./history.mjs";
import { byId } from "./page.mjs";
import { selectedFields } from "./state.mjs";
import { addSum, confirmName, setControl, setSetting, typeName } from "./typing.mjs";

/** @import { Field, State } from "./state.mjs" */
/** @import { Store } from "./store.mjs" */

const TEXTS = ["low", "high", "grammar", "one_of", "pattern", "decimals", "check_digit"];
const TICKS = ["ignore_marks", "ignore_words"];
const SETTINGS = /** @type {const} */ (["sums", "decimalMark", "brackets"]);

/** An input, a select or a textarea, which all have a value. */
const control = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Puts a text in a control, unless it is there: writing it again would move the cursor.
 * @type {(id: string, text: string) => void}
 */
function showText(id, text) {
  if (control(id).value !== text) control(id).value = text;
}

/** @type {(fields: Field[]) => void} */
function showControls(fields) {
  for (const id of TEXTS) {
    const texts = new Set(fields.map(({ controls }) => String(controls[id] ?? "")));
    showText(id, texts.size === 1 ? [...texts][0] : "");
    control(id)
      .closest("label")
      ?.classList.toggle("differs", texts.size > 1);
  }
  for (const id of TICKS) {
    const ticked = fields.filter(({ controls }) => controls[id]).length;
    control(id).checked = ticked === fields.length;
    control(id).indeterminate = ticked > 0 && ticked < fields.length;
  }
}

/** @type {(state: State) => string} */
function hintFor({ searches, template }) {
  if (searches) return "Looking for boxes…";
  return template.fields.length ? "Click a box and type its name." : "Drag on the form to draw a box.";
}

/** @type {(state: State) => void} */
function show(state) {
  const fields = selectedFields(state);
  const isOne = fields.length === 1;
  const last = fields.find(({ id }) => id === state.selected.at(-1));
  byId("keys").hidden = !fields.length;
  byId("hint").hidden = fields.length > 0;
  byId("hint").textContent = hintFor(state);
  byId("splitting").hidden = !isOne;
  byId("add-sum").hidden = isOne;
  byId("add-sum").textContent = `${last?.name} = the sum of the others`;
  byId("name-label").textContent = isOne ? "Name" : `Names of these ${fields.length}`;
  control("name").placeholder = isOne ? "" : "q gives q1, q2, …";
  showText("name", state.typedName ?? (isOne ? fields[0].name : ""));
  showControls(fields);
  control("low").placeholder = control("high").value ? "0" : ""; // A highest value alone starts at 0.
  for (const id of SETTINGS) showText(id, state.template[id]);
}

/** @type {(store: Store) => void} */
export function showPanel(store) {
  control("name").oninput = () => store.apply(typeName, control("name").value);
  control("name").onchange = () => store.apply(confirmName);
  for (const id of TEXTS) control(id).oninput = () => store.apply(setControl, id, control(id).value);
  for (const id of TICKS) control(id).oninput = () => store.apply(setControl, id, control(id).checked);
  for (const id of SETTINGS) control(id).oninput = () => store.apply(setSetting, id, control(id).value);
  byId("panel").addEventListener("change", () => store.apply(endStep));

  byId("earlier").onclick = () => store.apply(reorderSelected, "earlier");
  byId("later").onclick = () => store.apply(reorderSelected, "later");
  byId("delete").onclick = () => store.apply(deleteSelected);
  byId("add-sum").onclick = () => store.apply(addSum);
  byId("splitting").onsubmit = (event) => {
    event.preventDefault();
    store.apply(splitSelected, Number(control("columns").value), Number(control("rows").value));
    if (store.state.selected.length > 1) byId("sheet").focus({ preventScroll: true }); // Typing names them.
  };
  store.watch(show);
}
