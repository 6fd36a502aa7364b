// The page's talk with the server, and the transitions for its answers.
import { addProposed, startFromProposed, turnForm } from "./arranging.mjs";
import { refuse } from "./history.mjs";
import { ask } from "./page.mjs";
import { currentTrial } from "./state.mjs";
import { confirmName } from "./typing.mjs";

/** @import { Size } from "./boxes.mjs" */
/** @import { Field, State, Template, Trial } from "./state.mjs" */
/** @import { Store } from "./store.mjs" */

/**
 * @typedef {object} Draft As in draft.py.
 * @property {Omit<Field, "id">[]} fields
 * @property {{ sums: string[], turn: number, decimal_mark: string | null, brackets: string | null }} settings
 * @property {string} base
 */

/**
 * @typedef {object} About What the server says when the page opens.
 * @property {string} path
 * @property {boolean} exists
 * @property {string} version
 * @property {Size} size
 * @property {Draft} draft
 * @property {string[]} rosters
 * @property {string | null} filled
 */

const PAUSE = 400; // milliseconds without a change, after which the template is tried

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @type {(about: About) => State} */
export function firstState({ draft: { fields, settings }, exists, version, size, filled }) {
  const template = {
    fields: fields.map((field, id) => ({ id, ...field })),
    sums: settings.sums.join("\n"),
    turn: settings.turn,
    decimalMark: settings.decimal_mark ?? "",
    brackets: settings.brackets ?? "",
  };
  return {
    size,
    template,
    nextId: fields.length,
    selected: [],
    typedName: null,
    past: [],
    future: [],
    openStep: null,
    saved: exists ? template : null,
    version,
    untouched: fields.length ? null : [],
    searches: 0,
    filled: filled === null ? null : { name: filled },
    trial: null,
    notice: "",
  };
}

/** @type {(template: Template, base: string) => Draft} */
function draftOf({ fields, sums, turn, decimalMark, brackets }, base) {
  const lines = sums.split("\n").filter((line) => line.trim());
  const settings = { sums: lines, turn, decimal_mark: decimalMark || null, brackets: brackets || null };
  return { fields, settings, base };
}

/** @type {(state: State, saved: Template, version: string) => State} */
const noteSaved = (state, saved, version) => ({ ...state, saved, version, notice: "", openStep: null });

/** @type {(state: State, change: 1 | -1) => State} */
const countSearch = (state, change) => ({ ...state, searches: state.searches + change });

/** @type {(state: State, name: string) => State} */
const noteFilled = (state, name) => ({ ...state, filled: { name }, trial: null, notice: "" });

/**
 * A trial of another filled page than the present one is dropped.
 * @type {(state: State, trial: Trial, filled: State["filled"]) => State}
 */
const noteTrial = (state, trial, filled) => (filled === state.filled ? { ...state, trial } : state);

export class Server {
  #store;
  #base;
  #lastSave = Promise.resolve();
  #isTrying = false;
  /** @type {number | undefined} */
  #pause;

  /**
   * @param {Store} store
   * @param {string} base The text of the file when the page opened.
   */
  constructor(store, base) {
    this.#store = store;
    this.#base = base;
    store.watch(() => this.#tryAfterPause());
  }

  /** Saves wait for each other, since each names the version that the one before it wrote. */
  save() {
    this.#store.apply(confirmName);
    const { template, typedName } = this.#store.state;
    if (typedName !== null) return; // The notice says what is wrong with it.
    this.#lastSave = this.#lastSave.then(() =>
      this.#reporting("Not saved", async () => {
        const draft = draftOf(template, this.#base);
        const { version } = await ask("save", { draft, version: this.#store.state.version });
        this.#store.apply(noteSaved, template, version);
      }),
    );
  }

  /** @param {File} file */
  takeFilled(file) {
    return this.#reporting(file.name, async () => {
      await ask("filled", file);
      this.#store.apply(noteFilled, file.name);
    });
  }

  addProposed() {
    return this.#withProposals(addProposed);
  }

  startFromProposed() {
    return this.#withProposals(startFromProposed);
  }

  /** Writing lines and captions are found only the right way up, so untouched proposals are made anew. */
  async turn() {
    this.#store.apply(turnForm);
    if (this.#store.state.untouched) await this.startFromProposed();
  }

  /** @param {typeof addProposed} transition */
  async #withProposals(transition) {
    const { turn } = this.#store.state.template;
    this.#store.apply(countSearch, 1);
    await this.#reporting("No boxes were proposed", async () => {
      const proposals = await ask(`proposed-${turn}.json`);
      if (turn === this.#store.state.template.turn) this.#store.apply(transition, proposals);
    });
    this.#store.apply(countSearch, -1);
  }

  /**
   * @param {string} failure The start of the notice, if the work fails.
   * @param {() => Promise<void>} work
   */
  #reporting(failure, work) {
    return work().catch((error) => this.#store.apply(refuse, `${failure}: ${messageOf(error)}`));
  }

  #tryAfterPause() {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#try(), PAUSE);
  }

  /** One trial runs at a time. Its answer is a transition, so the newest template is tried after it. */
  async #try() {
    const { template, filled } = this.#store.state;
    if (this.#isTrying || !template.fields.length || currentTrial(this.#store.state)) return;
    this.#isTrying = true;
    const answer = await ask("try", draftOf(template, this.#base)).then(
      (readings) => ({ readings, problem: "" }),
      (error) => ({ readings: [], problem: messageOf(error) }),
    );
    this.#isTrying = false;
    this.#store.apply(noteTrial, { template, ...answer }, filled);
  }
}
