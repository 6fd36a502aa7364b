// What the review page and the template editor share: talking to the server, and a page that zooms.
const ZOOM_STEP = 1.4;
const MOST_ZOOM = 12;

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function rectangle([left, top, right, bottom], attributes) {
  return shape("rect", { x: left, y: top, width: right - left, height: bottom - top, ...attributes });
}

// With a body it is a POST. An error's message is for the person.
export async function ask(name, body) {
  const sent = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const answer = await fetch(name, sent).catch(() => {
    throw new Error("the server has stopped. Run the same command again, and go on in this tab.");
  });
  if (!answer.ok) throw new Error(answer.status === 422 ? await answer.text() : answer.statusText);
  return answer.json();
}

export class Sheet {
  #zoom = 1;
  #image = shape("image", { preserveAspectRatio: "none" });
  boxes = shape("g", {});
  svg = shape("svg", { width: "100%" }, this.#image, this.boxes);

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

  show(address, [width, height]) {
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    for (const [name, value] of Object.entries({ width, height })) this.#image.setAttribute(name, value);
    if (this.#image.getAttribute("href") === address) return;
    // The last page must not show under this one's boxes while it loads.
    this.#image.replaceWith((this.#image = shape("image", { href: address, width, height, preserveAspectRatio: "none" })));
  }

  zoom(steps) {
    this.#zoom = Math.min(Math.max(this.#zoom * ZOOM_STEP ** steps, 1 / ZOOM_STEP ** 2), MOST_ZOOM);
    this.svg.setAttribute("width", `${100 * this.#zoom}%`);
    this.revealCurrent();
  }

  // It scrolls the frame, and never the window.
  revealCurrent() {
    const [box, frame] = [this.boxes.querySelector(".current"), this.frame].map((each) => each?.getBoundingClientRect());
    if (!box || (box.left > frame.left && box.right < frame.right && box.top > frame.top && box.bottom < frame.bottom)) return;
    this.frame.scrollBy(box.x - frame.x + (box.width - frame.width) / 2, box.y - frame.y + (box.height - frame.height) / 2);
  }

  placeOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [Math.round(x), Math.round(y)];
  }
}
