// Draws, moves and resizes boxes with a mouse, a pen or a finger.
export const SMALLEST = 8;
export const CORNERS = [[0, 1], [2, 1], [0, 3], [2, 3]]; // as places in a box

const within = (value, low, high) => Math.min(Math.max(value, low), high);

export function moved([left, top, right, bottom], across, down, [width, height]) {
  const [x, y] = [within(across, -left, width - right), within(down, -top, height - bottom)];
  return [left + x, top + y, right + x, bottom + y];
}

export function resized(box, [xAt, yAt], across, down, [width, height]) {
  const [x, y] = [within(box[xAt] + across, 0, width), within(box[yAt] + down, 0, height)];
  const [otherX, otherY] = [box[2 - xAt], box[4 - yAt]];
  return [Math.min(x, otherX), Math.min(y, otherY), Math.max(x, otherX), Math.max(y, otherY)];
}

export const isLargeEnough = ([left, top, right, bottom]) => Math.min(right - left, bottom - top) >= SMALLEST;

// `onPress` gets the number of the pressed field, if any, and gives its box. `onDrag` gets each new box.
export function watchDrags(sheet, size, { onPress, onDrag, onRelease }) {
  sheet.svg.onpointerdown = (event) => {
    if (event.button) return;
    const { field, corner } = event.target.dataset;
    const [x, y] = sheet.placeOf(event);
    const box = onPress(field === undefined ? null : Number(field));
    if (!box && event.pointerType === "touch") return; // A finger scrolls the form.
    sheet.svg.setPointerCapture(event.pointerId);
    sheet.svg.onpointermove = (move) => {
      const [across, down] = sheet.placeOf(move).map((place, axis) => place - [x, y][axis]);
      const isMove = box && corner === undefined;
      const next = isMove ? moved(box, across, down, size) : resized(box ?? [x, y, x, y], CORNERS[corner ?? 3], across, down, size);
      if (isLargeEnough(next)) onDrag(next);
    };
    sheet.svg.onpointerup = sheet.svg.onpointercancel = () => {
      sheet.svg.onpointermove = sheet.svg.onpointerup = sheet.svg.onpointercancel = null;
      onRelease(!box);
    };
  };
}
