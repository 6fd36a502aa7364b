// Shows a message, and below it what the network saw and did.
/** @import { Message, Model, Outputs } from "./types.js" */
import { byId, element } from "./elements.js";
import { figure, layerRow, scoreBars } from "./pictures.js";

const INK = { white: 0, black: 1 };
const BRIGHTNESS = { white: 1, black: 0 };
const CODE = { white: -1, black: 1 };
const CODE_SHAPE = [1, 12, 7]; // LeNet-5's 84 units of F6

const answerLine = byId("answer", HTMLElement);
const reasonLine = byId("reason", HTMLElement);
const picturesArea = byId("pictures", HTMLElement);
const scoresArea = byId("scores", HTMLElement);
const layersArea = byId("layers", HTMLElement);

/** @param {string} text */
function note(text) {
  return element("p", { className: "note" }, text);
}

/**
 * Replaces the last answer, and takes its pictures down.
 * @param {Message} message
 */
export function say({ answer, reason = "", look }) {
  answerLine.textContent = answer;
  answerLine.className = look ?? "";
  reasonLine.textContent = reason;
  for (const area of [picturesArea, scoresArea, layersArea]) area.replaceChildren();
}

/**
 * Shows the network's input. Returns the row in which it stands.
 * @param {Model} model
 * @param {Outputs} outputs
 */
export function showInput({ isInk }, { ink }) {
  const seen = figure("What it saw", ink.data, ink.dims.slice(1), isInk ? INK : BRIGHTNESS);
  return picturesArea.appendChild(element("div", { className: "row" }, seen));
}

/**
 * Shows a character model's input, its scores and its layers.
 * @param {Model} model
 * @param {Outputs} outputs
 */
export function showNetwork(model, outputs) {
  const { classes, layers, codes } = model;
  const row = showInput(model, outputs);
  const lastLayer = layers.at(-1);
  if (codes && lastLayer) {
    const best = Number(outputs.class_index.data[0]);
    row.append(
      figure("F6 draws", outputs[lastLayer.output].data, CODE_SHAPE, CODE),
      figure(`Code of ${classes[best]}`, Float32Array.from(codes[best]), CODE_SHAPE, CODE),
    );
    picturesArea.append(
      note(
        "F6, the last hidden layer, learned to draw. The answer is the fixed code that its drawing is nearest to.",
      ),
    );
  }
  scoresArea.append(
    scoreBars(classes, outputs.scores.data),
    note("The highest score wins, if it leads by enough. Only the gaps between scores mean anything."),
  );
  if (!lastLayer) return;
  layersArea.append(
    note(
      "Each square shows where one of a layer's filters responds: the darker, the stronger. " +
        "Early layers find edges, and later ones larger shapes.",
    ),
    ...layers.flatMap((layer) => layerRow(layer, outputs[layer.output].data)),
  );
}
