// Downloads the runtime and the models. What has arrived is kept, and what failed can be asked for again.
/** @import { Listed, Model } from "./types.js" */

const LIST = "models.json"; // The files that it lists are named by their content, so only it can be stale.

export class DownloadError extends Error {}

/** @type {Map<string, Promise<any>>} */
const kept = new Map();

/**
 * Loads something only once, unless that fails.
 * @template Loaded
 * @param {string} key
 * @param {() => Promise<Loaded>} load
 * @returns {Promise<Loaded>}
 */
function once(key, load) {
  const loading = kept.get(key) ?? load();
  kept.set(key, loading);
  loading.catch(() => kept.delete(key));
  return loading;
}

/**
 * @template Content
 * @param {string} name
 * @param {string} what how a message calls it
 * @param {(response: Response) => Promise<Content>} read
 */
async function download(name, what, read) {
  const failed = (/** @type {string} */ cause) => new DownloadError(`${what} did not arrive: ${cause}`);
  const response = await fetch(name, { cache: name === LIST ? "no-cache" : "default" }).catch(() => {
    throw failed("the connection failed. Check that you are online.");
  });
  if (!response.ok) throw failed(`the server answered ${response.status} for ${name}.`);
  return read(response).catch(() => {
    throw failed(`${name} was cut off or is damaged.`);
  });
}

const asBytes = (/** @type {Response} */ response) => response.arrayBuffer();
const asJson = (/** @type {Response} */ response) => response.json();

/**
 * A script is imported from a copy: a browser never retries a failed import, nor runs one that has no type.
 * @param {ArrayBuffer} script
 */
function addressOfCopy(script) {
  return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
}

/** @returns {Promise<any>} onnxruntime-web */
async function loadRuntime() {
  const names = ["ort.wasm.min.mjs", "ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"];
  const [main, glue, wasmBinary] = await Promise.all(
    names.map((name) => download(name, "The runtime", asBytes)),
  );
  const ort = WebAssembly.validate(wasmBinary) && (await import(addressOfCopy(main)).catch(() => null));
  if (!ort) throw new DownloadError("The runtime is damaged, or this browser is too old for it.");
  // Threads need headers that a static host may not send.
  Object.assign(ort.env.wasm, { numThreads: 1, wasmBinary, wasmPaths: { mjs: addressOfCopy(glue) } });
  return ort;
}

/**
 * @param {string} stem
 * @returns {Promise<Model>}
 */
async function loadModel(stem) {
  const [ort, about, file] = await Promise.all([
    once("runtime", loadRuntime),
    download(`${stem}.json`, "The model", asJson),
    download(`${stem}.onnx`, "The model", asBytes),
  ]);
  const session = await ort.InferenceSession.create(file).catch(() => {
    throw new DownloadError(`The model did not start: ${stem}.onnx may be damaged.`);
  });
  /** @param {ImageData} pixels */
  function run({ data, width, height }) {
    return session.run({ image: new ort.Tensor("uint8", new Uint8Array(data.buffer), [height, width, 4]) });
  }
  return { ...about, run };
}

/** @returns {Promise<Listed[]>} */
export function listOfModels() {
  return once(LIST, () => download(LIST, "The list of models", asJson));
}

/** After the site has been built anew, the list that was kept names files that are gone. */
export function forgetList() {
  kept.delete(LIST);
}

/** @param {Listed} listed */
export function model({ stem }) {
  return once(stem, () => loadModel(stem));
}
