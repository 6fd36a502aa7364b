// What was drawn on the pad, as strokes: how to paint them, and how to make a reader's crop of them.
/** @import { Stroke } from "./types.js" */
import { hiddenCanvas, pixelsOf } from "./elements.js";

// In the pixels of a reader's crop. However large a number was drawn, the reader gets it as a pen writes it.
const WRITING_HEIGHT = 40;
const PEN_WIDTH = 4;
const MARGIN = 14;
const MOST_ENLARGED = 2; // A dot or a dash must not become as tall as a digit.

/**
 * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} context
 * @param {Stroke} stroke
 * @param {number} penWidth
 */
export function paint(context, stroke, penWidth) {
  Object.assign(context, { lineWidth: penWidth, lineCap: "round", lineJoin: "round" });
  context.beginPath();
  context.moveTo(stroke[0].x - 0.01, stroke[0].y); // A line of no length would leave no dot.
  for (const { x, y } of stroke) context.lineTo(x, y);
  context.stroke();
}

/** @param {Stroke} points */
function boxAround(points) {
  const xs = points.map(({ x }) => x);
  const ys = points.map(({ y }) => y);
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/**
 * The strokes as a crop of one number, which is what a reader's file takes.
 * @param {Stroke[]} strokes
 */
export function cropOf(strokes) {
  const { left, top, right, bottom } = boxAround(strokes.flat());
  const scale = Math.min(WRITING_HEIGHT / (bottom - top), MOST_ENLARGED);
  const crop = hiddenCanvas(Math.ceil((right - left) * scale) + 2 * MARGIN, WRITING_HEIGHT + 2 * MARGIN);
  const { width, height } = crop.canvas;
  crop.fillStyle = "white";
  crop.fillRect(0, 0, width, height);
  crop.translate(width / 2, height / 2);
  crop.scale(scale, scale);
  crop.translate(-(left + right) / 2, -(top + bottom) / 2);
  for (const stroke of strokes) paint(crop, stroke, PEN_WIDTH / scale);
  return pixelsOf(crop);
}

/**
 * How many marks stand side by side, with bare paper between them. A text must have a character for each.
 * @param {Stroke[]} strokes
 * @param {number} penWidth
 */
export function countMarks(strokes, penWidth) {
  const boxes = strokes.map(boxAround).sort((first, second) => first.left - second.left);
  let marks = 0;
  let inkedUpTo = -Infinity;
  for (const { left, right } of boxes) {
    if (left > inkedUpTo + penWidth) marks++;
    inkedUpTo = Math.max(inkedUpTo, right);
  }
  return marks;
}
