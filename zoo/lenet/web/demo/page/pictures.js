// Draws tensors. Higher values are darker.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const note = (text) => element("p", { className: "note" }, text);

// Three planes are a colour picture. Any other number of them stand one below the other.
function picture(values, width, zoom, low, high, isColour = false) {
  const area = values.length / (isColour ? 3 : 1);
  const image = new ImageData(width, Math.ceil(area / width));
  const level = (value) => 255 * (1 - (value - low) / (high - low || 1));
  for (let at = 0; at < area; at++) {
    image.data.set([...[0, 1, 2].map((plane) => level(values[at + plane * area * isColour])), 255], 4 * at);
  }
  const canvas = element("canvas", { width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  canvas.style.width = `${width * zoom}px`;
  return canvas;
}

export function figure(caption, values, [planes, height, width], low, high) {
  const canvas = picture(values, width, 108 / height, low, high, planes === 3);
  return element("figure", {}, canvas, element("figcaption", {}, caption));
}

export function layerRow({ name, kind, shape }, values) {
  const [maps, , width] = shape;
  const area = values.length / maps;
  const range = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const map = (_, at) => picture(values.subarray(at * area, (at + 1) * area), width, Math.max(Math.round(48 / width), 1), ...range);
  const pictures = area === 1 ? [picture(values, Math.min(maps, 128), 8, ...range)] : Array.from({ length: maps }, map);
  return [
    element("h2", {}, element("b", {}, name), ` ${kind}, ${area === 1 ? `${maps} units` : shape.join("x")}`),
    element("div", { className: "row" }, ...pictures),
  ];
}

export function scoreBars(classes, scores) {
  const shown = [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, 11);
  const [best, least] = [scores[shown[0]], scores[shown.at(-1)]];
  const cells = shown
    .sort((a, b) => a - b)
    .flatMap((at) => [
      element("span", {}, classes[at]),
      element("progress", { value: (scores[at] - least) / (best - least || 1) }),
      element("span", { className: "note" }, scores[at].toFixed(1)),
    ]);
  return element("div", { className: "bars" }, ...cells);
}
