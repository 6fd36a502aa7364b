// Puts the verdict of a model's file into words.
/** @import { Message, Model, Outputs } from "./types.js" */

// The file's `reject` codes. Any other is a doubt.
const ACCEPTED = 0;
const BLANK = 1;
const NOT_A_CHARACTER = 2;

const FOR_A_PAGE = "Crop the photo to one number, or run lenet read, which takes a whole page.";

/**
 * @param {string} answer
 * @param {string} reason
 * @returns {Message}
 */
export function rejected(answer, reason) {
  return { answer, reason, look: "rejected" };
}

/**
 * @param {string} answer
 * @param {Outputs} outputs
 * @returns {Message}
 */
function accepted(answer, { confidence }) {
  const permille = Math.min(Math.floor(confidence.data[0] * 1000), 999); // It never claims certainty.
  return { answer, reason: `Confidence ${permille / 10}%`, look: "accepted" };
}

/**
 * @param {Model} model
 * @param {Outputs} outputs
 * @param {string} [readerName] the model on this page that reads whole numbers
 * @returns {Message}
 */
export function onCharacter({ subject, classes }, outputs, readerName) {
  const best = classes[Number(outputs.class_index.data[0])];
  const wanted = subject === "picture" ? "thing" : subject;
  const forANumber = `For a number, ${readerName ? `choose ${readerName}` : "run lenet read"}.`;
  const advice = subject === "digit" ? forANumber : "Clear the pad and try again.";
  switch (Number(outputs.reject.data[0])) {
    case ACCEPTED:
      return accepted(best, outputs);
    case BLANK:
      return rejected("blank", "No writing was found. Write larger, or crop the photo closer.");
    case NOT_A_CHARACTER:
      return rejected(`not a ${wanted}`, `This does not look like one ${wanted}. ${advice}`);
    default:
      return rejected("not sure", `It may be ${best}. Try again, more clearly, with just one ${wanted}.`);
  }
}

/** @param {Outputs} outputs */
function textOf({ text }) {
  return String.fromCodePoint(...Array.from(text.data, Number));
}

/**
 * A reader's file gives no confidence at all to a crop that may hold more than one number.
 * @param {Outputs} outputs
 */
function mayHoldMore({ confidence }) {
  return confidence.data[0] === 0;
}

/**
 * @param {Outputs} outputs
 * @returns {Message}
 */
export function onPhotoOfNumber(outputs) {
  switch (Number(outputs.reject.data[0])) {
    case ACCEPTED:
      return accepted(textOf(outputs), outputs);
    case BLANK:
      return rejected("no number", `No large writing was found. ${FOR_A_PAGE}`);
    case NOT_A_CHARACTER:
      return rejected("not a number", `Something here is no digit, or is struck out. ${FOR_A_PAGE}`);
    default:
      if (mayHoldMore(outputs))
        return rejected("not one number", `There is more writing here. ${FOR_A_PAGE}`);
      return rejected("not sure", `It may be ${textOf(outputs)}. ${FOR_A_PAGE}`);
  }
}

/**
 * The pad knows what was drawn, so a text that leaves a mark out is never accepted, and ink is never blank.
 * @param {Outputs} outputs
 * @param {number} marks how many stand side by side on the pad
 * @returns {Message}
 */
export function onDrawnNumber(outputs, marks) {
  const text = textOf(outputs);
  const reject = Number(outputs.reject.data[0]);
  if (reject === NOT_A_CHARACTER) {
    return rejected(
      "not a number",
      "Something here is no digit, or is struck out. Clear the pad and try again.",
    );
  }
  if (text.replace(/[ |]/g, "").length < marks) {
    return rejected(
      "not sure",
      "Some of your strokes were not read. Try again, with the digits closer together.",
    );
  }
  if (reject === ACCEPTED) return accepted(text, outputs);
  if (mayHoldMore(outputs))
    return rejected("not one number", "Write one number, with its digits close together.");
  return rejected("not sure", `It may be ${text}. Try again, more clearly.`);
}
