// Holds the state. A transition is a function that gives the next state, and changes nothing itself.

/** @import { State } from "./state.mjs" */

export class Store {
  #state;
  /** @type {((state: State) => void)[]} */
  #listeners = [];

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
  }

  get state() {
    return this.#state;
  }

  /**
   * @template {unknown[]} Details
   * @param {(state: State, ...details: Details) => State} transition
   * @param {Details} details
   */
  apply(transition, ...details) {
    this.#state = transition(this.#state, ...details);
    for (const listener of this.#listeners) listener(this.#state);
  }

  /**
   * Calls the listener now, and after every transition.
   * @param {(state: State) => void} listener
   */
  watch(listener) {
    this.#listeners.push(listener);
    listener(this.#state);
  }
}
