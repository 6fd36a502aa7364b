// The drawing pad, which also takes photos. It only decodes: the model's own graph does all the rest.
const LONGEST_SIDE = 1024;
const MAX_PIXELS = 80e6;

export class Pad {
  #photo = null;
  #pen = null;

  constructor(canvas, onChange) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d", { willReadFrequently: true });
    Object.assign(this.context, { lineWidth: 14, lineCap: "round", lineJoin: "round" });
    this.clear();
    canvas.onpointerdown = (event) => {
      if (event.button || this.#pen) return;
      if (this.#photo) this.clear();
      canvas.setPointerCapture(event.pointerId);
      this.#pen = { id: event.pointerId, x: event.offsetX - 0.01, y: event.offsetY };
      this.#draw(event);
    };
    canvas.onpointermove = (event) => this.#draw(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      if (event.pointerId !== this.#pen?.id) return;
      this.#pen = null;
      onChange();
    };
  }

  #draw({ pointerId, offsetX: x, offsetY: y }) {
    if (pointerId !== this.#pen?.id) return;
    this.context.stroke(new Path2D(`M${this.#pen.x} ${this.#pen.y}L${x} ${y}`));
    Object.assign(this.#pen, { x, y });
    this.isEmpty = false;
  }

  clear() {
    this.#photo = null;
    this.isEmpty = true;
    this.context.fillStyle = "white";
    this.context.fillRect(0, 0, this.canvas.width, this.canvas.height);
  }

  async open(file) {
    const bitmap = await createImageBitmap(file).catch(() => {
      throw new Error(`This browser cannot read ${file.name} as an image. Try PNG or JPEG.`);
    });
    if (bitmap.width * bitmap.height > MAX_PIXELS) throw new Error(`${file.name} has over 80 megapixels.`);
    const longest = Math.max(bitmap.width, bitmap.height);
    const sizeWithin = (side) => [bitmap.width, bitmap.height].map((each) => Math.ceil((each * side) / longest));

    const size = sizeWithin(Math.min(longest, LONGEST_SIDE));
    const copy = new OffscreenCanvas(...size).getContext("2d");
    copy.imageSmoothingQuality = this.context.imageSmoothingQuality = "high";
    copy.drawImage(bitmap, 0, 0, ...size);
    this.#photo = copy.getImageData(0, 0, ...size);
    this.isEmpty = false;

    const side = this.canvas.width;
    const [width, height] = sizeWithin(side);
    this.context.clearRect(0, 0, side, side);
    this.context.drawImage(bitmap, (side - width) / 2, (side - height) / 2, width, height);
  }

  get pixels() {
    return this.#photo ?? this.context.getImageData(0, 0, this.canvas.width, this.canvas.height);
  }
}
