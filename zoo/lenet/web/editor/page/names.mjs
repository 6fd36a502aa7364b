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
 * @type {(wanted: string, taken: string[]) => string}
 */
export function freeName(wanted, taken) {
  let name = wanted || `field${taken.length + 1}`;
  for (let number = 2; taken.includes(name); number++) {
    name = wanted ? `${wanted} (${number})` : `field${taken.length + number}`;
  }
  return name;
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
  const term = new RegExp(`(?<=^|[-+=])([ \t]*)(${anyName})(?=[ \t]*(?:[-+=]|$))`, "gm");
  return sums.replace(term, (_, space, name) => space + (newNames.get(name) ?? name));
}
