// Prints a file's scores, or the code points of a reader's text, on onnxruntime-web's WebAssembly build, here under Node.js.
//
// lenet demo -o site
// node examples/runtimes/with_web.mjs site MODEL.onnx INPUT.json
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [site, path, inputPath] = process.argv.slice(2);
const ort = await import(pathToFileURL(`${site}/ort.wasm.min.mjs`));
ort.env.wasm.numThreads = 1;
ort.env.wasm.wasmBinary = readFileSync(`${site}/ort-wasm-simd-threaded.wasm`);

const nested = JSON.parse(readFileSync(inputPath));
const shape = [];
for (let level = nested; Array.isArray(level); level = level[0]) shape.push(level.length);
const input = new ort.Tensor(shape.length === 3 ? "uint8" : "float32", nested.flat(3), shape);

const session = await ort.InferenceSession.create(readFileSync(path));
const { data, dims } = (await session.run({ [session.inputNames[0]]: input }))[session.outputNames[0]];
const grouped = (items, size) =>
  Array.from({ length: items.length / size }, (_, at) => items.slice(at * size, (at + 1) * size));
console.log(JSON.stringify(dims.slice(1).reduceRight(grouped, Array.from(data, Number))));
