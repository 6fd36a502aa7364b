// Runs the actions one after another, so that no key is lost while an entry is being saved.
import { actionEnded, actionQueued, problemFound } from "./state.mjs";

let lastAction = Promise.resolve();

/**
 * Runs an action after those before it, and shows its error to the person.
 * After a failure, the actions behind it were meant for other items, so they are dropped.
 * @param {() => Promise<void>} action
 */
export function inTurn(action) {
  actionQueued();
  const mine = lastAction.then(action);
  lastAction = mine;
  mine
    .catch((/** @type {Error} */ error) => {
      if (lastAction === mine) lastAction = Promise.resolve();
      problemFound(error.message.charAt(0).toUpperCase() + error.message.slice(1));
    })
    .finally(actionEnded);
}
