// Prints the verdict for each PNG or JPEG file: a digit, or with a reader's file a whole number.
//
// npm install --prefix examples/node
// lenet export numbers -o amount.onnx --image-input --grammar amount
// node examples/node/read.mjs amount.onnx crop.png
import { readFile } from "node:fs/promises";
import { Jimp } from "jimp";
import * as ort from "onnxruntime-web";
import protobuf from "protobufjs";

const REASONS = [null, "blank", "not-a-character", "ambiguous", "no-match"];
const [FAILURE, WRONG_USAGE, REJECTED] = [1, 2, 3]; // the exit statuses of `lenet`

// onnxruntime-web does not show a file's metadata, so this much of ONNX's schema reads the labels.
const SCHEMA = `
  message Model { repeated Entry metadata = 14; }
  message Entry { optional string key = 1; optional string value = 2; }`;

function labelsIn(file) {
  const { metadata } = protobuf.parse(SCHEMA).root.lookupType("Model").decode(file);
  return JSON.parse(metadata.find(({ key }) => key === "labels").value);
}

async function open(path) {
  const file = await readFile(path);
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(file);
  if (session.inputNames[0] !== "image") throw new Error("export it with --image-input");
  return { session, labels: labelsIn(file) };
}

async function verdictOn(path, { session, labels }) {
  // Like the command, Jimp turns a photo upright and ignores its colour profile.
  const { data, width, height } = (await Jimp.fromBuffer(await readFile(path))).bitmap;
  const image = new ort.Tensor("uint8", new Uint8Array(data), [height, width, 4]);
  const { text, class_index: index, confidence, reject } = await session.run({ image });
  return {
    label: text ? String.fromCodePoint(...Array.from(text.data, Number)) : labels[index.data[0]],
    confidence: confidence.data[0],
    reason: REASONS[reject.data[0]],
  };
}

function fail(path, error) {
  console.error(`${path}: ${error.message}`);
  process.exitCode = FAILURE;
}

const [modelPath, ...paths] = process.argv.slice(2);
if (!paths.length) {
  console.error("usage: node read.mjs MODEL.onnx IMAGE...");
  process.exit(WRONG_USAGE);
}
const model = await open(modelPath).catch((error) => fail(modelPath, error));
if (!model) process.exit();

for (const path of paths) {
  try {
    const { label, confidence, reason } = await verdictOn(path, model);
    console.log(
      reason ? `${path}: rejected: ${reason}` : `${path}: ${label} (confidence ${confidence.toFixed(3)})`,
    );
    if (reason) process.exitCode ||= REJECTED;
  } catch (error) {
    fail(path, error);
  }
}
