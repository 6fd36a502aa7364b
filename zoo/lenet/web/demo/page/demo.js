// Runs the chosen model's file on what the pad holds, whenever either changes.
/** @import { Listed, Message, Model } from "./types.js" */
import { byId, element } from "./elements.js";
import * as loading from "./loading.js";
import { Pad } from "./pad.js";
import { openPhoto } from "./photos.js";
import { say, showInput, showNetwork } from "./results.js";
import { countMarks, cropOf } from "./strokes.js";
import { onCharacter, onDrawnNumber, onPhotoOfNumber, rejected } from "./verdicts.js";

const PROMPTS = {
  digit: "Draw a digit",
  character: "Draw a character",
  number: "Write a number",
  picture: "Choose a photo",
};
const PEN_FOR_A_CHARACTER = 14; // in the pad's pixels
const PEN_FOR_A_NUMBER = 7;

const modelMenu = byId("model", HTMLSelectElement);
const fileInput = byId("file", HTMLInputElement);
const clearButton = byId("clear", HTMLButtonElement);
const retryButton = byId("retry", HTMLButtonElement);
const description = byId("description", HTMLElement);
const pad = new Pad(byId("pad", HTMLCanvasElement), {
  onPenDown: () => begin({ answer: "" }),
  onPenUp: update,
});
let latestRequest = 0;

/**
 * Takes the old answer down at once. Returns a function that tells slow work whether it is still wanted.
 * @param {Message} message
 */
function begin(message) {
  say(message);
  retryButton.hidden = true;
  latestRequest += 1;
  const request = latestRequest;
  return () => request === latestRequest;
}

/** @param {unknown} error */
function fail(error) {
  const canRetry = error instanceof loading.DownloadError;
  say(
    rejected(canRetry ? "Not loaded" : "No answer", error instanceof Error ? error.message : String(error)),
  );
  retryButton.hidden = !canRetry;
}

/**
 * Makes the menu offer these models, and returns the chosen one. A choice outlives a new list by its name.
 * @param {Listed[]} models
 */
function chooseAmong(models) {
  const names = models.map(({ name }) => name);
  const offered = Array.from(modelMenu.options, ({ text }) => text);
  if (offered.join("\n") !== names.join("\n")) {
    const chosen = offered[modelMenu.selectedIndex];
    modelMenu.replaceChildren(...names.map((name) => element("option", {}, name)));
    modelMenu.selectedIndex = Math.max(names.indexOf(chosen), 0);
  }
  return models[modelMenu.selectedIndex];
}

/**
 * @param {Model} model
 * @param {() => boolean} isWanted
 */
async function readNumber(model, isWanted) {
  const outputs = await model.run(pad.photo?.pixels ?? cropOf(pad.strokes));
  if (!isWanted()) return;
  say(pad.photo ? onPhotoOfNumber(outputs) : onDrawnNumber(outputs, countMarks(pad.strokes, pad.penWidth)));
  showInput(model, outputs);
}

/**
 * @param {Model} model
 * @param {Listed[]} models
 * @param {() => boolean} isWanted
 */
async function readCharacter(model, models, isWanted) {
  const outputs = await model.run(pad.pixels);
  if (!isWanted()) return;
  say(onCharacter(model, outputs, models.find(({ readsNumbers }) => readsNumbers)?.name));
  showNetwork(model, outputs);
}

async function update() {
  const isWanted = begin({ answer: "Loading", reason: "The model is on its way." });
  description.textContent = "";
  try {
    const models = await loading.listOfModels();
    const model = await loading.model(chooseAmong(models));
    if (!isWanted()) return;
    description.textContent = model.description;
    pad.penWidth = model.subject === "number" ? PEN_FOR_A_NUMBER : PEN_FOR_A_CHARACTER;
    if (pad.isEmpty) say({ answer: PROMPTS[model.subject] });
    else if (model.subject === "number") await readNumber(model, isWanted);
    else await readCharacter(model, models, isWanted);
  } catch (error) {
    if (isWanted()) fail(error);
  }
}

/**
 * Puts a photo on the pad. If the file is none, the pad keeps what it holds.
 * @param {File | undefined} file
 */
async function take(file) {
  const isWanted = begin({ answer: "Opening" });
  try {
    const photo = await openPhoto(file);
    if (!isWanted()) return;
    pad.show(photo);
    update();
  } catch (error) {
    if (isWanted()) fail(error);
  }
}

modelMenu.onchange = update;
retryButton.onclick = () => {
  loading.forgetList();
  update();
};
// Just after a stroke, a phone may take a tap for the end of a fling and send no click.
clearButton.onclick = clearButton.onpointerup = () => {
  pad.clear();
  update();
};
byId("choose", HTMLButtonElement).onclick = () => fileInput.click();
fileInput.onchange = () => {
  if (fileInput.files?.length) take(fileInput.files[0]);
  fileInput.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  take(event.dataTransfer?.files[0]);
};
document.onpaste = ({ clipboardData }) => {
  if (clipboardData?.files.length) take(clipboardData.files[0]);
};
update();
