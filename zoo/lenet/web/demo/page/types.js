// The records that the page's modules pass to each other.

/**
 * One entry of models.json.
 * @typedef {{ name: string, stem: string, readsNumbers: boolean }} Listed
 */

/** @typedef {"digit" | "character" | "number" | "picture"} Subject what a model asks its visitor for */
/** @typedef {{ name: string, kind: string, shape: number[], output: string }} Layer */

/**
 * An output of the model's file. Those of int64 hold BigInts, so single values go through Number().
 * @typedef {{ data: Float32Array, dims: number[] }} Tensor
 */
/** @typedef {Record<string, Tensor>} Outputs */

/**
 * What probes.py says of a model, and the way to run it.
 * @typedef {object} Model
 * @property {string} description
 * @property {Subject} subject
 * @property {boolean} isInk whether higher values of its input are darker
 * @property {string[]} classes
 * @property {Layer[]} layers
 * @property {number[][] | null} codes each class's fixed picture, if the network ends in an RBF layer
 * @property {(pixels: ImageData) => Promise<Outputs>} run
 */

/**
 * What the page says.
 * @typedef {{ answer: string, reason?: string, look?: "accepted" | "rejected" }} Message
 */

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {Point[]} Stroke */

export {};
