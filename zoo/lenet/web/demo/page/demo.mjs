// Runs the exported file on the pad's pixels, and shows its verdict and its layers.
import * as ort from "./ort.wasm.min.mjs";
import { Pad } from "./pad.mjs";
import { element, figure, layerRow, scoreBars } from "./pictures.mjs";

ort.env.wasm.numThreads = 1; // Threads need headers that a static host may not send.
const byId = (id) => document.getElementById(id);
const pad = new Pad(byId("pad"), update);
const models = new Map();
let queue = Promise.resolve();

async function download(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`Cannot load ${name} (${response.status}).`);
  return response;
}

async function load(number) {
  if (!models.has(number)) {
    const about = await (await download(`model-${number}.json`)).json();
    const session = await ort.InferenceSession.create(await (await download(`model-${number}.onnx`)).arrayBuffer());
    models.set(number, { ...about, session });
  }
  return models.get(number);
}

function say(answer, reason, className = "") {
  Object.assign(byId("answer"), { textContent: answer, className });
  byId("reason").textContent = reason;
  for (const id of ["pictures", "scores", "layers"]) byId(id).replaceChildren();
}

function show({ classes, layers, codes }, outputs) {
  const [index, reject, confidence] = ["class_index", "reject", "confidence"].map((name) => Number(outputs[name].data[0]));
  const best = classes[index];
  // In the order of the `reject` codes. The confidence is rounded down, so that it never claims certainty.
  const [answer, reason] = [
    [best, `Confidence ${Math.min(Math.floor(confidence * 1000), 999) / 10}%`],
    ["blank", "Rejected: no writing was found."],
    ["not a character", "Rejected: the rubbish class has the best score."],
    ["ambiguous", `Rejected: the two best scores are too close. The best guess is ${best}.`],
  ][reject];
  say(answer, reason, reject ? "rejected" : "accepted");

  byId("pictures").append(figure("What it saw", outputs.ink.data, outputs.ink.dims[3], 0, 1));
  if (codes) {
    const drawn = outputs[layers.at(-1).output].data;
    byId("pictures").append(figure("F6 draws", drawn, 7, -0.6, 0.6), figure(`Code of ${best}`, codes[index], 7, -1, 1));
  }
  byId("scores").append(...scoreBars(classes, outputs.scores.data));
  byId("layers").append(...layers.flatMap((layer) => layerRow(layer, outputs[layer.output].data)));
}

async function classify(file) {
  if (file) await pad.open(file);
  const model = await load(byId("model").selectedIndex);
  byId("description").textContent = model.description;
  if (pad.isEmpty) return say("Draw a digit", "");
  const { data, width, height } = pad.pixels;
  const image = new ort.Tensor("uint8", new Uint8Array(data.buffer), [height, width, 4]);
  show(model, await model.session.run({ image }));
}

// One at a time, so that a slow model cannot overwrite a later answer.
function update(file) {
  queue = queue.then(() => classify(file)).catch((error) => say("No answer", error.message, "rejected"));
}

byId("model").onchange = () => update();
byId("choose").onclick = () => byId("file").click();
byId("clear").onclick = () => {
  pad.clear();
  update();
};
byId("file").onchange = ({ target }) => {
  update(target.files[0]);
  target.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  update(event.dataTransfer.files[0]);
};
document.onpaste = (event) => update(event.clipboardData.files[0]);

byId("model").append(...(await (await download("models.json")).json()).map((name) => element("option", {}, name)));
update();
