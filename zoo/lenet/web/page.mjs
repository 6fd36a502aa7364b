// What the review page and the template editor share: making elements, asking the server, and a page that zooms.

/** @typedef {[number, number, number, number]} Box left, top, right and bottom */
/** @typedef {[number, number]} Size width and height */

const ZOOM_STEP = 1.4;
const LEAST_ZOOM = 1 / ZOOM_STEP ** 2;
const MOST_ZOOM = 12;
const MESSAGE_FOR_THE_PERSON = 422; // the status with which the server sends one

/**
 * The element with this id, which must be of this kind.
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {Kind} */ (found);
}

/**
 * A new HTML element. A string among its children stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * A new SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @param {Box} box
 * @param {Record<string, string | number>} attributes
 */
export function rectangle([left, top, right, bottom], attributes) {
  return shape("rect", { x: left, y: top, width: right - left, height: bottom - top, ...attributes });
}

/**
 * Asks the server for JSON. With a body it is a POST. An error's message is for the person.
 * @param {string} name
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function ask(name, body) {
  const post = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const answer = await fetch(name, post).catch(() => {
    throw new Error("the server has stopped. Run the same command again, and go on in this tab.");
  });
  if (answer.status === MESSAGE_FOR_THE_PERSON) throw new Error(await answer.text());
  if (!answer.ok) throw new Error(answer.statusText);
  return answer.json();
}

/**
 * A scanned page with boxes on it, in a frame that scrolls. The buttons #larger and #smaller zoom it.
 * A style sheet finds its zoom in --zoom, and its width over its height in --aspect.
 */
export class Sheet {
  #zoom = 1;
  #image = shape("image", {});
  boxes = shape("g", {});
  svg = shape("svg", { width: "100%" }, this.#image, this.boxes);

  /** @param {HTMLElement} frame */
  constructor(frame) {
    this.frame = frame;
    frame.append(this.svg);
    byId("larger").onclick = () => this.zoom(1);
    byId("smaller").onclick = () => this.zoom(-1);
    frame.onwheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(-Math.sign(event.deltaY) / 2);
    };
  }

  /**
   * @param {string} address of the page's picture
   * @param {Size} size in the pixels that its boxes are given in
   */
  show(address, [width, height]) {
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.svg.style.setProperty("--aspect", String(width / height));
    if (this.#image.getAttribute("href") !== address) {
      // In a new element, since the old one would show the last page under these boxes while it loads.
      const image = shape("image", { href: address, preserveAspectRatio: "none" });
      this.#image.replaceWith(image);
      this.#image = image;
    }
    this.#image.setAttribute("width", String(width));
    this.#image.setAttribute("height", String(height));
  }

  /** @param {number} steps negative to zoom out */
  zoom(steps) {
    const wanted = this.#zoom * ZOOM_STEP ** steps;
    this.#zoom = Math.min(Math.max(wanted, LEAST_ZOOM), MOST_ZOOM);
    this.svg.setAttribute("width", `${100 * this.#zoom}%`);
    this.svg.style.setProperty("--zoom", String(this.#zoom));
    this.revealCurrent();
  }

  /** Brings the box of the class "current" into view. It scrolls the frame, and never the window. */
  revealCurrent() {
    const box = this.boxes.querySelector(".current")?.getBoundingClientRect();
    if (!box) return;
    const frame = this.frame.getBoundingClientRect();
    const fitsAcross = frame.left < box.left && box.right < frame.right;
    const fitsDown = frame.top < box.top && box.bottom < frame.bottom;
    if (fitsAcross && fitsDown) return;
    const across = box.x + box.width / 2 - (frame.x + frame.width / 2);
    const down = box.y + box.height / 2 - (frame.y + frame.height / 2);
    this.frame.scrollBy(across, down);
  }

  /**
   * Where a pointer is, in the page's pixels.
   * @param {{clientX: number, clientY: number}} pointer
   * @returns {[number, number]}
   */
  placeOf({ clientX, clientY }) {
    const fromScreen = this.svg.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(fromScreen);
    return [Math.round(x), Math.round(y)];
  }
}
