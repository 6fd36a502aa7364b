// Decodes a photo upright. Browsers apply a JPEG's EXIF turn, but not all apply a WebP's.
const ORIENTATION_TAG = 0x0112;
// For each EXIF orientation from 2, where the picture's two axes go.
const TURNS = [[-1, 0, 0, 1], [-1, 0, 0, -1], [1, 0, 0, -1], [0, 1, 1, 0], [0, 1, -1, 0], [0, -1, -1, 0], [0, -1, 1, 0]];

// It also hides the EXIF chunk, so that no browser turns the picture a second time.
function takeOrientation(bytes) {
  const view = new DataView(bytes.buffer);
  const text = (at) => String.fromCharCode(...bytes.subarray(at, at + 4));
  let at = 12;
  while (text(at) !== "EXIF") at += 8 + 2 * Math.ceil(view.getUint32(at + 4, true) / 2);
  bytes.set(new TextEncoder().encode("JUNK"), at);
  const tiff = at + 8 + 6 * (text(at + 8) === "Exif");
  const isLittle = text(tiff).startsWith("II");
  const tags = tiff + view.getUint32(tiff + 4, isLittle);
  for (let entry = 0; entry < view.getUint16(tags, isLittle); entry++) {
    const tag = tags + 2 + 12 * entry;
    if (view.getUint16(tag, isLittle) === ORIENTATION_TAG) return view.getUint16(tag + 8, isLittle);
  }
}

export async function decode(file) {
  if ((await file.slice(8, 12).text()) !== "WEBP") return createImageBitmap(file);
  const bytes = new Uint8Array(await file.arrayBuffer());
  let turn;
  try {
    turn = TURNS[takeOrientation(bytes) - 2];
  } catch {} // The search runs off the end of a file that has none.
  const bitmap = await createImageBitmap(new Blob([bytes]));
  if (!turn) return bitmap;
  const [width, height] = turn[0] ? [bitmap.width, bitmap.height] : [bitmap.height, bitmap.width];
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.setTransform(...turn, width / 2, height / 2);
  context.drawImage(bitmap, -bitmap.width / 2, -bitmap.height / 2);
  return context.canvas;
}
