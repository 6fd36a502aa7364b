// The geometry of boxes. A template stores them as its image lies in the file; the page shows them turned.

/** @typedef {[left: number, top: number, right: number, bottom: number]} Box */
/** @typedef {[x: number, y: number]} Point */
/** @typedef {[width: number, height: number]} Size */
/** @typedef {{ size: Size, turn: number }} View The size of the file, and its turn in degrees anticlockwise. */

const SMALLEST = 8; // pixels each way, which `lenet form` asks of a box
const SHARED_RULE = 4; // pixels by which neighbours may overlap, as both reach into the rule between them

/** @type {(value: number, low: number, high: number) => number} */
const clamped = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(view: View) => Size} */
export function shownSize({ size: [width, height], turn }) {
  return turn % 180 ? [height, width] : [width, height];
}

/** @type {(box: Box, view: View) => Box} */
export function asShown([left, top, right, bottom], { size: [width, height], turn }) {
  if (turn === 90) return [top, width - right, bottom, width - left];
  if (turn === 180) return [width - right, height - bottom, width - left, height - top];
  if (turn === 270) return [height - bottom, left, height - top, right];
  return [left, top, right, bottom];
}

/** @type {(box: Box, view: View) => Box} */
export function asStored(box, view) {
  return asShown(box, { size: shownSize(view), turn: (360 - view.turn) % 360 });
}

/** @type {(one: Point, other: Point) => Box} */
export function between([x1, y1], [x2, y2]) {
  return [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
}

/** @type {(point: Point, size: Size) => Point} */
export function onPage([x, y], [width, height]) {
  return [clamped(x, 0, width), clamped(y, 0, height)];
}

/**
 * Clockwise from the top left, so that opposite corners are two places apart.
 * @type {(box: Box) => Point[]}
 */
export function cornersOf([left, top, right, bottom]) {
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}

/** @type {(box: Box) => boolean} */
export function isLargeEnough([left, top, right, bottom]) {
  return right - left >= SMALLEST && bottom - top >= SMALLEST;
}

/** @type {(one: Box, other: Box) => boolean} */
export function overlap(one, other) {
  const across = Math.min(one[2], other[2]) - Math.max(one[0], other[0]);
  const down = Math.min(one[3], other[3]) - Math.max(one[1], other[1]);
  return across > SHARED_RULE && down > SHARED_RULE;
}

/**
 * Moves boxes together, but no further than keeps them all on the page.
 * @type {(boxes: Box[], by: Point, size: Size) => Box[]}
 */
export function moved(boxes, [across, down], [width, height]) {
  for (const [left, top, right, bottom] of boxes) {
    across = clamped(across, -left, width - right);
    down = clamped(down, -top, height - bottom);
  }
  return boxes.map(([left, top, right, bottom]) => [
    left + across,
    top + down,
    right + across,
    bottom + down,
  ]);
}

/**
 * Moves the bottom right corner, unless the box would become too small.
 * @type {(box: Box, by: Point, size: Size) => Box}
 */
export function grown(box, [across, down], size) {
  const [left, top, right, bottom] = box;
  /** @type {Box} */
  const next = [left, top, ...onPage([right + across, bottom + down], size)];
  return isLargeEnough(next) ? next : box;
}

/**
 * Equal cells that fill the box, row by row.
 * @type {(box: Box, columns: number, rows: number) => Box[]}
 */
export function cellsOf([left, top, right, bottom], columns, rows) {
  const x = (/** @type {number} */ column) => Math.round(left + ((right - left) * column) / columns);
  const y = (/** @type {number} */ row) => Math.round(top + ((bottom - top) * row) / rows);
  /** @type {Box[]} */
  const cells = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      cells.push([x(column), y(row), x(column + 1), y(row + 1)]);
    }
  }
  return cells;
}
