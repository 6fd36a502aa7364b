// Draws tensors.
/** @import { Layer } from "./types.js" */
import { element } from "./elements.js";

/** @typedef {{ white: number, black: number }} Levels the values that are drawn as these two */

// In the screen's pixels.
const FIGURE_HEIGHT = 108;
const MAP_WIDTH = 48;
const UNIT_WIDTH = 8;

const UNITS_IN_A_ROW = 128;
const MOST_SCORES = 11; // the ten digits and rubbish
const COLOUR_PLANES = 3;

/**
 * @param {ArrayLike<number>[]} planes red, green and blue, or one grey plane three times
 * @param {number} width
 * @param {number} zoom
 * @param {Levels} levels
 */
function picture(planes, width, zoom, { white, black }) {
  const area = planes[0].length;
  const image = new ImageData(width, Math.ceil(area / width));
  for (let place = 0; place < area; place++) {
    const colour = planes.map((plane) => 255 * (1 - (plane[place] - white) / (black - white || 1)));
    image.data.set([...colour, 255], 4 * place);
  }
  const canvas = element("canvas", { width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  canvas.style.width = `${width * zoom}px`;
  return canvas;
}

/** @param {ArrayLike<number>} plane */
function grey(plane) {
  return [plane, plane, plane];
}

/**
 * @param {Float32Array} values
 * @param {number} count
 */
function split(values, count) {
  const length = values.length / count;
  return Array.from({ length: count }, (_, place) => values.subarray(place * length, (place + 1) * length));
}

/**
 * A picture with its caption. Three planes are its colours, and any other number stand one below the other.
 * @param {string} caption
 * @param {Float32Array} values
 * @param {number[]} shape planes, height and width
 * @param {Levels} levels
 */
export function figure(caption, values, [planes, height, width], levels) {
  const colours = planes === COLOUR_PLANES ? split(values, planes) : grey(values);
  const canvas = picture(colours, width, FIGURE_HEIGHT / height, levels);
  return element("figure", {}, canvas, element("figcaption", {}, caption));
}

/**
 * A layer's heading, and a square for each of its maps or one band for all its units.
 * @param {Layer} layer
 * @param {Float32Array} values
 */
export function layerRow({ name, kind, shape }, values) {
  const [maps, , width] = shape;
  const levels = {
    white: values.reduce((least, value) => Math.min(least, value)),
    black: values.reduce((most, value) => Math.max(most, value)),
  };
  const hasSingleUnits = values.length === maps;
  const zoom = Math.max(Math.round(MAP_WIDTH / width), 1);
  const pictures = hasSingleUnits
    ? [picture(grey(values), Math.min(maps, UNITS_IN_A_ROW), UNIT_WIDTH, levels)]
    : split(values, maps).map((map) => picture(grey(map), width, zoom, levels));
  const size = hasSingleUnits ? `${maps} units` : shape.join("x");
  return [
    element("h2", {}, element("b", {}, name), ` ${kind}, ${size}`),
    element("div", { className: "row" }, ...pictures),
  ];
}

/**
 * A bar for each of the best classes, in the classes' own order.
 * @param {string[]} classes
 * @param {Float32Array} scores
 */
export function scoreBars(classes, scores) {
  const bestFirst = [...scores.keys()].sort((first, second) => scores[second] - scores[first]);
  const shown = bestFirst.slice(0, MOST_SCORES);
  const best = scores[shown[0]];
  const least = scores[shown[shown.length - 1]];
  const cells = shown
    .sort((first, second) => first - second)
    .flatMap((place) => [
      element("span", {}, classes[place]),
      element("progress", { value: (scores[place] - least) / (best - least || 1) }),
      element("span", { className: "note" }, scores[place].toFixed(1)),
    ]);
  return element("div", { className: "bars" }, ...cells);
}
