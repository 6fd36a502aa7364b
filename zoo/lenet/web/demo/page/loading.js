// Downloads the runtime and the models. What has arrived is kept, and what failed can be asked for again.

const LIST = "models.json"; // The files that it lists are named by their content, so only it can be stale.

export class DownloadError extends Error {}

function keeping(load) {
  const kept = new Map();
  return (key) => {
    if (!kept.has(key)) kept.set(key, load(key)).get(key).catch(() => kept.delete(key));
    return kept.get(key);
  };
}

async function download(name, what, read = (response) => response.arrayBuffer()) {
  const failed = (cause) => new DownloadError(`${what} did not arrive: ${cause}`);
  const response = await fetch(name, { cache: name === LIST ? "no-cache" : "default" }).catch(() => {
    throw failed("the connection failed. Check that you are online.");
  });
  if (!response.ok) throw failed(`the server answered ${response.status} for ${name}.`);
  return read(response).catch(() => {
    throw failed(`${name} was cut off or is damaged.`);
  });
}

// A script is imported from a copy: a browser never retries a failed import, nor runs one that has no type.
const runtime = keeping(async () => {
  const names = ["ort.wasm.min.mjs", "ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"];
  const [main, glue, wasmBinary] = await Promise.all(names.map((name) => download(name, "The runtime")));
  const addressOf = (script) => URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const ort = WebAssembly.validate(wasmBinary) && (await import(addressOf(main)).catch(() => null));
  if (!ort) throw new DownloadError("The runtime is damaged, or this browser is too old for it.");
  // Threads need headers that a static host may not send.
  Object.assign(ort.env.wasm, { numThreads: 1, wasmBinary, wasmPaths: { mjs: addressOf(glue) } });
  return ort;
});

export const models = keeping(() => download(LIST, "The list of models", (response) => response.json()));

export const model = keeping(async (stem) => {
  const [ort, about, file] = await Promise.all([
    runtime(),
    download(`${stem}.json`, "The model", (response) => response.json()),
    download(`${stem}.onnx`, "The model"),
  ]);
  const session = await ort.InferenceSession.create(file).catch(() => {
    throw new DownloadError(`The model did not start: ${stem}.onnx may be damaged.`);
  });
  const run = ({ data, width, height }) =>
    session.run({ image: new ort.Tensor("uint8", new Uint8Array(data.buffer), [height, width, 4]) });
  return { ...about, run };
});
