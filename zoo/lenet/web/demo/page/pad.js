// The drawing pad, which also takes photos. It only decodes: the model's own graph does all the rest.
import { decode } from "./decoding.js";

const LONGEST_SIDE = 1024;
const MAX_PIXELS = 80e6;
const MARGIN = 0.3; // around a drawn number, in its heights

export class Pad {
  penWidth = 14;
  #photo = null;
  #pen = null;
  #drawn = null; // the box of the strokes
  #opening = null;

  constructor(canvas, { onStart, onChange }) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d", { willReadFrequently: true });
    this.clear();
    canvas.onpointerdown = (event) => {
      if (event.button || this.#pen) return;
      if (!this.#drawn) this.clear();
      canvas.setPointerCapture(event.pointerId);
      const [x, y] = this.#placeOf(event);
      this.#pen = { id: event.pointerId, x: x - 0.01, y };
      this.#draw(event);
      onStart();
    };
    canvas.onpointermove = (event) => this.#draw(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      if (event.pointerId !== this.#pen?.id) return;
      this.#pen = null;
      onChange();
    };
  }

  #placeOf({ offsetX, offsetY }) {
    const { width, height, clientWidth, clientHeight } = this.canvas;
    return [(offsetX * width) / clientWidth, (offsetY * height) / clientHeight];
  }

  #draw(event) {
    if (event.pointerId !== this.#pen?.id) return;
    const [x, y] = this.#placeOf(event);
    Object.assign(this.context, { lineWidth: this.penWidth, lineCap: "round", lineJoin: "round" });
    this.context.stroke(new Path2D(`M${this.#pen.x} ${this.#pen.y}L${x} ${y}`));
    Object.assign(this.#pen, { x, y });
    const [left, top, right, bottom] = this.#drawn ?? [x, y, x, y];
    this.#drawn = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }

  clear() {
    this.#photo = this.#drawn = this.#opening = null;
    Object.assign(this.canvas, { width: this.canvas.clientWidth, height: this.canvas.clientHeight });
    this.context.fillStyle = "white";
    this.context.fillRect(0, 0, this.canvas.width, this.canvas.height);
  }

  // Gives false if the pad was cleared or drawn on in the meantime.
  async open(file) {
    if (!file) throw new Error("That was a link or text, and not a picture. Save the picture, then drop the file here.");
    this.clear();
    this.#opening = file;
    const bitmap = await decode(file).catch(() => {
      throw new Error(`This browser cannot read ${file.name} as an image. Try PNG or JPEG.`);
    });
    if (this.#opening !== file) return false;
    if (bitmap.width * bitmap.height > MAX_PIXELS) throw new Error(`${file.name} has over 80 megapixels. Crop it first.`);
    const scaled = (scale) => [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale));

    const size = scaled(Math.min(LONGEST_SIDE / Math.max(bitmap.width, bitmap.height), 1));
    const copy = new OffscreenCanvas(...size).getContext("2d");
    copy.imageSmoothingQuality = this.context.imageSmoothingQuality = "high";
    copy.drawImage(bitmap, 0, 0, ...size);
    this.#photo = copy.getImageData(0, 0, ...size);

    const { width, height } = this.canvas;
    const shown = scaled(Math.min(width / bitmap.width, height / bitmap.height));
    this.context.clearRect(0, 0, width, height);
    this.context.drawImage(bitmap, (width - shown[0]) / 2, (height - shown[1]) / 2, ...shown);
    return true;
  }

  get isEmpty() {
    return !this.#photo && !this.#drawn;
  }

  get pixels() {
    return this.#photo ?? this.context.getImageData(0, 0, this.canvas.width, this.canvas.height);
  }

  // A reader's file takes a crop of one number.
  get croppedPixels() {
    if (this.#photo) return this.#photo;
    const [left, top, right, bottom] = this.#drawn;
    const margin = MARGIN * (bottom - top) + 2 * this.penWidth;
    const size = [right - left, bottom - top].map((side) => Math.ceil(side + 2 * margin));
    const crop = new OffscreenCanvas(...size).getContext("2d");
    crop.fillStyle = "white";
    crop.fillRect(0, 0, ...size);
    crop.drawImage(this.canvas, margin - left, margin - top);
    return crop.getImageData(0, 0, ...size);
  }
}
