// The drawing pad. It holds strokes or a photo, and the model's own graph does all the rest.
/** @import { Photo } from "./photos.js" */
/** @import { Stroke } from "./types.js" */
import { pixelsOf } from "./elements.js";
import { paint } from "./strokes.js";

export class Pad {
  penWidth = 14;
  /** @type {Stroke[]} */
  strokes = [];
  /** @type {Photo | null} */
  photo = null;
  /** @type {number | null} the pointer that is drawing */
  #pen = null;
  #canvas;
  #context;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{ onPenDown: () => void, onPenUp: () => void }} listeners
   */
  constructor(canvas, { onPenDown, onPenUp }) {
    this.#canvas = canvas;
    this.#context = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext("2d", { willReadFrequently: true })
    );
    this.clear();
    canvas.onpointerdown = (event) => {
      if (event.button || this.#pen !== null) return;
      if (!this.strokes.length) this.clear();
      canvas.setPointerCapture(event.pointerId);
      this.#pen = event.pointerId;
      this.strokes.push([]);
      this.#drawTo(event);
      onPenDown();
    };
    canvas.onpointermove = (event) => this.#drawTo(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      if (event.pointerId !== this.#pen) return;
      this.#pen = null;
      onPenUp();
    };
  }

  /** @param {PointerEvent} event */
  #drawTo({ pointerId, offsetX, offsetY }) {
    const stroke = this.strokes.at(-1);
    if (pointerId !== this.#pen || !stroke) return;
    const { width, height, clientWidth, clientHeight } = this.#canvas;
    stroke.push({ x: (offsetX * width) / clientWidth, y: (offsetY * height) / clientHeight });
    paint(this.#context, stroke.slice(-2), this.penWidth);
  }

  clear() {
    this.photo = null;
    this.strokes = [];
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    Object.assign(this.#canvas, { width, height });
    this.#context.fillStyle = "white";
    this.#context.fillRect(0, 0, width, height);
  }

  /** @param {Photo} photo */
  show(photo) {
    this.clear();
    this.photo = photo;
    const { width, height } = this.#canvas;
    const scale = Math.min(width / photo.picture.width, height / photo.picture.height);
    const shownWidth = Math.ceil(photo.picture.width * scale);
    const shownHeight = Math.ceil(photo.picture.height * scale);
    this.#context.clearRect(0, 0, width, height);
    this.#context.imageSmoothingQuality = "high";
    this.#context.drawImage(
      photo.picture,
      (width - shownWidth) / 2,
      (height - shownHeight) / 2,
      shownWidth,
      shownHeight,
    );
  }

  get isEmpty() {
    return !this.photo && !this.strokes.length;
  }

  get pixels() {
    return this.photo?.pixels ?? pixelsOf(this.#context);
  }
}
