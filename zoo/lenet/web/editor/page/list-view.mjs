// Shows the fields in their order, each with what it reads on the filled page.
import { byId, element } from "./page.mjs";
import { select, selectUpTo, toggleSelected } from "./selecting.mjs";
import { areEqual, currentTrial } from "./state.mjs";

/** @import { Sheet } from "./page.mjs" */
/** @import { Field, State } from "./state.mjs" */
/** @import { Store } from "./store.mjs" */

class Row {
  #tick = element("input", { type: "checkbox" });
  #button = element("button", {});
  #reading = element("span", {});
  item = element("li", {}, this.#tick, this.#button, this.#reading);

  /**
   * @param {number} id
   * @param {Store} store
   * @param {Sheet} sheet
   */
  constructor(id, store, sheet) {
    this.id = id;
    this.#tick.onclick = (event) => store.apply(event.shiftKey ? selectUpTo : toggleSelected, id);
    this.#button.onclick = (event) => {
      if (event.shiftKey) store.apply(selectUpTo, id);
      else if (event.ctrlKey || event.metaKey) store.apply(toggleSelected, id);
      else store.apply(select, [id]);
      sheet.revealCurrent();
    };
  }

  /**
   * @param {State} state
   * @param {Field} field
   */
  show(state, { id, name }) {
    const reading = currentTrial(state)?.readings.find((reading) => reading.name === name);
    this.#tick.checked = state.selected.includes(id);
    this.#tick.ariaLabel = `Select ${name}`;
    if (this.#button.textContent !== name) this.#button.textContent = name;
    this.#reading.textContent = reading?.text ?? "";
    this.#reading.className = reading?.isAccepted ? "accepted" : "rejected";
  }
}

/**
 * Brings an item into view. It scrolls the list, and never the window.
 * @type {(item: HTMLElement, list: HTMLElement) => void}
 */
function reveal(item, list) {
  const lowest = item.offsetTop + item.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), item.offsetTop);
}

/** @type {(store: Store, sheet: Sheet) => void} */
export function showList(store, sheet) {
  const list = byId("fields");
  /** @type {Row[]} */
  let rows = [];
  /** @type {Row | undefined} */
  let revealed;

  store.watch((state) => {
    const { fields } = state.template;
    const ids = fields.map(({ id }) => id);
    const shownIds = rows.map(({ id }) => id);
    // Rows are kept while they can be, or a click that also ends some typing would miss its row.
    if (!areEqual(ids, shownIds)) {
      rows = ids.map((id) => new Row(id, store, sheet));
      list.replaceChildren(...rows.map(({ item }) => item));
    }
    for (const [place, row] of rows.entries()) row.show(state, fields[place]);

    const last = rows.find(({ id }) => id === state.selected.at(-1));
    if (last && last !== revealed) reveal(last.item, list);
    revealed = last;
  });
}
