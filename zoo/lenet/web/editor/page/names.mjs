// The names of fields, and their places in the sums.

/**
 * Names that count on from the given one: q gives q1, q2, and so on, and q07 gives q07, q08.
 * @type {(name: string, count: number) => string[]}
 */
export function numbered(name, count) {
  const first = name.match(/\d*$/)?.[0] ?? "";
  const stem = name.slice(0, name.length - first.length);
  const numbers = Array.from({ length: count }, (_, place) => BigInt(first || 1) + BigInt(place));
  return numbers.map((number) => stem + String(number).padStart(first.length, "0"));
}

/**
 * The wanted name if it is free, or else that name with the first number that makes it so.
 * Without a wanted name, fields are counted on: field1, field2.
 * @type {(wanted: string, taken: string[]) => string}
 */
export function freeName(wanted, taken) {
  /** @type {(attempt: number) => string} */
  function nameFor(attempt) {
    if (!wanted) return `field${taken.length + attempt}`;
    return attempt === 1 ? wanted : `${wanted} (${attempt})`;
  }
  let attempt = 1;
  while (taken.includes(nameFor(attempt))) attempt++;
  return nameFor(attempt);
}

/** @type {(name: string) => string} */
const asPattern = (name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/**
 * The sums with new names. A name may hold a sign itself, so the longest that fits is taken, as `form` does.
 * @type {(sums: string, allNames: string[], newNames: Map<string, string>) => string}
 */
export function renamedInSums(sums, allNames, newNames) {
  const longestFirst = allNames.toSorted((one, other) => other.length - one.length);
  const anyName = longestFirst.map(asPattern).join("|");
  // A name that fills the room between two signs, or between a sign and an end of its line.
  const term = new RegExp(`(?<=^|[-+=])([ \t]*)(${anyName})(?=[ \t]*(?:[-+=]|$))`, "gm");
  return sums.replace(term, (_, space, name) => space + (newNames.get(name) ?? name));
}

/** @type {(name: string, sums: string, allNames: string[]) => boolean} */
export function isInSums(name, sums, allNames) {
  return renamedInSums(sums, allNames, new Map([[name, ""]])) !== sums;
}
