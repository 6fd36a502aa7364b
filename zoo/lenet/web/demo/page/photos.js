// Decodes a photo as the command does: upright, and with the values that its file stores.
import { hiddenCanvas, pixelsOf } from "./elements.js";

// These two are the command's own.
const LONGEST_SIDE = 2048;
const MAX_PIXELS = 80e6;
/** @type {ImageBitmapOptions} A browser would apply a colour profile, which the command ignores. */
const AS_STORED = { colorSpaceConversion: "none" };

const ORIENTATION_TAG = 0x0112;
/** For each EXIF orientation that turns or mirrors a picture, where its two axes go. */
const TURNS = new Map([
  [2, [-1, 0, 0, 1]],
  [3, [-1, 0, 0, -1]],
  [4, [1, 0, 0, -1]],
  [5, [0, 1, 1, 0]],
  [6, [0, 1, -1, 0]],
  [7, [0, -1, -1, 0]],
  [8, [0, -1, 1, 0]],
]);

/**
 * Reads a WebP's EXIF orientation, and hides its EXIF chunk so that no browser turns the picture again.
 * Throws a RangeError if the file has no such chunk.
 * @param {Uint8Array} bytes
 */
function takeOrientation(bytes) {
  const view = new DataView(bytes.buffer);
  const nameAt = (/** @type {number} */ place) => String.fromCharCode(...bytes.subarray(place, place + 4));
  let chunk = 12; // after the RIFF header
  while (nameAt(chunk) !== "EXIF") {
    const length = view.getUint32(chunk + 4, true);
    chunk += 8 + length + (length % 2);
  }
  bytes.set(new TextEncoder().encode("JUNK"), chunk);
  const tiff = nameAt(chunk + 8) === "Exif" ? chunk + 14 : chunk + 8;
  const isLittleEndian = nameAt(tiff).startsWith("II");
  const directory = tiff + view.getUint32(tiff + 4, isLittleEndian);
  for (let entry = 0; entry < view.getUint16(directory, isLittleEndian); entry++) {
    const tag = directory + 2 + 12 * entry;
    if (view.getUint16(tag, isLittleEndian) === ORIENTATION_TAG)
      return view.getUint16(tag + 8, isLittleEndian);
  }
  return 1;
}

/**
 * Browsers apply a JPEG's EXIF turn, but not all apply a WebP's.
 * @param {File} file
 */
async function decodeUpright(file) {
  if ((await file.slice(8, 12).text()) !== "WEBP") return createImageBitmap(file, AS_STORED);
  const bytes = new Uint8Array(await file.arrayBuffer());
  let turn;
  try {
    turn = TURNS.get(takeOrientation(bytes));
  } catch {} // It has no EXIF.
  const bitmap = await createImageBitmap(new Blob([bytes]), AS_STORED);
  if (!turn) return bitmap;
  const [a, b, c, d] = turn;
  const isSideways = a === 0;
  const context = isSideways
    ? hiddenCanvas(bitmap.height, bitmap.width)
    : hiddenCanvas(bitmap.width, bitmap.height);
  context.setTransform(a, b, c, d, context.canvas.width / 2, context.canvas.height / 2);
  context.drawImage(bitmap, -bitmap.width / 2, -bitmap.height / 2);
  return context.canvas;
}

/** @typedef {{ picture: OffscreenCanvas, pixels: ImageData }} Photo */

/**
 * Throws an error whose message is for the visitor, if the file is no photo that the page can take.
 * @param {File | undefined} file
 * @returns {Promise<Photo>}
 */
export async function openPhoto(file) {
  if (!file)
    throw new Error("That was a link or text, and not a picture. Save the picture, then drop the file here.");
  const upright = await decodeUpright(file).catch(() => {
    throw new Error(`This browser cannot read ${file.name} as an image. Try PNG or JPEG.`);
  });
  if (upright.width * upright.height > MAX_PIXELS)
    throw new Error(`${file.name} has over 80 megapixels. Crop it first.`);
  const shrink = Math.ceil(Math.max(upright.width, upright.height) / LONGEST_SIDE);
  const copy = hiddenCanvas(Math.ceil(upright.width / shrink), Math.ceil(upright.height / shrink));
  copy.imageSmoothingQuality = "high";
  copy.drawImage(upright, 0, 0, copy.canvas.width, copy.canvas.height);
  return { picture: copy.canvas, pixels: pixelsOf(copy) };
}
