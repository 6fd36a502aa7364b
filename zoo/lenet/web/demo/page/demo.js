// Runs the exported file on the pad's pixels, and shows its verdict and its layers.
import * as loading from "./loading.js";
import { Pad } from "./pad.js";
import { element, figure, layerRow, note, scoreBars } from "./pictures.js";

const byId = (id) => document.getElementById(id);
const pad = new Pad(byId("pad"), { onStart: () => begin(""), onChange: update });
const PROMPTS = { digit: "Draw a digit", character: "Draw a character", number: "Write a number", picture: "Choose a photo" };
const PEN_WIDTHS = { number: 7 };
let latestTurn = 0;
let models = [];

function say(answer, reason = "", className = "") {
  Object.assign(byId("answer"), { textContent: answer, className });
  byId("reason").textContent = reason;
  byId("retry").hidden = true;
  for (const id of ["pictures", "scores", "layers"]) byId(id).replaceChildren();
}

// Takes the old answer down at once. What it returns tells slow work whether it is still wanted.
function begin(answer, reason) {
  say(answer, reason);
  const turn = ++latestTurn;
  return () => turn === latestTurn;
}

function sayVerdict({ subject }, best, outputs) {
  const [reject, confidence] = [outputs.reject, outputs.confidence].map(({ data }) => Number(data[0]));
  const wanted = subject === "picture" ? "thing" : subject;
  const reader = models.find(({ readsNumbers }) => readsNumbers);
  // In the order of the `reject` codes. The confidence is rounded down, so that it never claims certainty.
  const [answer, reason] = [
    [best, `Confidence ${Math.min(Math.floor(confidence * 1000), 999) / 10}%`],
    ["blank", "No writing was found. Write larger, or crop the photo closer."],
    [
      `not a ${wanted}`,
      subject === "digit"
        ? `This does not look like one digit. For a number, ${reader ? `choose ${reader.name}` : "run lenet read"}.`
        : `This does not look like one ${wanted}. Clear the pad and try again.`,
    ],
    ["not sure", `It may be ${best}. Try again, more clearly, with just one ${wanted}.`],
  ][reject];
  say(answer, reason, reject ? "rejected" : "accepted");
}

function showNumber(model, outputs) {
  sayVerdict(model, String.fromCodePoint(...Array.from(outputs.text.data, Number)), outputs);
  byId("pictures").append(figure("What it saw", outputs.ink.data.subarray(0, outputs.ink.size / 2), outputs.ink.dims.slice(1), 0, 1));
}

function showCharacter(model, outputs) {
  const { classes, layers, codes, isInk } = model;
  const index = Number(outputs.class_index.data[0]);
  sayVerdict(model, classes[index], outputs);

  const row = element("div", { className: "row" });
  row.append(figure("What it saw", outputs.ink.data, outputs.ink.dims.slice(1), ...(isInk ? [0, 1] : [1, 0])));
  byId("pictures").append(row);
  if (codes) {
    const drawn = outputs[layers.at(-1).output].data;
    row.append(figure("F6 draws", drawn, [1, 12, 7], -0.6, 0.6), figure(`Code of ${classes[index]}`, codes[index], [1, 12, 7], -1, 1));
    byId("pictures").append(note("F6, the last hidden layer, learned to draw. The answer is the fixed code that its drawing is nearest to."));
  }
  byId("scores").append(
    scoreBars(classes, outputs.scores.data),
    note("The highest score wins, if it leads by enough. Only the gaps between scores mean anything."),
  );
  if (layers.length) byId("layers").append(note("Each square shows where one of a layer's filters responds: the darker, the stronger. Early layers find edges, and later ones larger shapes."));
  byId("layers").append(...layers.flatMap((layer) => layerRow(layer, outputs[layer.output].data)));
}

async function update() {
  const isWanted = begin("Loading", "The model is on its way.");
  byId("description").textContent = "";
  try {
    models = await loading.models();
    if (!byId("model").length) byId("model").append(...models.map(({ name }) => element("option", {}, name)));
    const model = await loading.model(models[byId("model").selectedIndex].stem);
    if (!isWanted()) return;
    byId("description").textContent = model.description;
    pad.penWidth = PEN_WIDTHS[model.subject] ?? 14;
    if (pad.isEmpty) return say(PROMPTS[model.subject]);
    const outputs = await model.run(model.subject === "number" ? pad.croppedPixels : pad.pixels);
    if (isWanted()) (model.subject === "number" ? showNumber : showCharacter)(model, outputs);
  } catch (error) {
    if (!isWanted()) return;
    const canRetry = error instanceof loading.DownloadError;
    say(canRetry ? "Not loaded" : "No answer", error.message, "rejected");
    byId("retry").hidden = !canRetry;
  }
}

async function take(file) {
  const isWanted = begin("Opening");
  try {
    if (await pad.open(file)) update();
  } catch (error) {
    if (isWanted()) say("No answer", error.message, "rejected");
  }
}

byId("model").onchange = byId("retry").onclick = update;
byId("choose").onclick = () => byId("file").click();
// Just after a stroke, a phone may take a tap for the end of a fling and send no click.
byId("clear").onclick = byId("clear").onpointerup = () => {
  pad.clear();
  update();
};
byId("file").onchange = ({ target }) => {
  if (target.files.length) take(target.files[0]);
  target.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  take(event.dataTransfer.files[0]);
};
document.onpaste = ({ clipboardData: { files } }) => files.length && take(files[0]);
update();
