// The panel that shows one field's keys, and turns what is typed back into them.
import { byId } from "./page.mjs";

const TEXTS = ["grammar", "pattern", "check_digit"];
const TICKS = ["ignore_marks", "ignore_words"];

export function showKeys({ name, keys }) {
  const listed = Array.isArray(keys.one_of) ? keys.one_of.join(", ") : keys.one_of;
  const values = { name, low: keys.range?.[0], high: keys.range?.[1], decimals: keys.decimals, one_of: listed };
  for (const id of TEXTS) values[id] = keys[id];
  for (const [id, value] of Object.entries(values)) byId(id).value = value ?? "";
  for (const id of TICKS) byId(id).checked = Boolean(keys[id]);
}

// The keys that one control stands for. A null takes a key away.
export function keysOf({ id, value, checked }) {
  if (TICKS.includes(id)) return { [id]: checked || null };
  const text = value.trim();
  if (id === "decimals") return { decimals: text ? Number(text) : null };
  if (id === "one_of") return { one_of: /^[-+\d.,\s]+$/.test(text) ? text.split(/[,\s]+/).filter(Boolean) : text || null };
  if (id === "low" || id === "high") {
    const ends = [byId("low").value, byId("high").value].filter(Boolean).map(Number);
    return { range: ends.length ? ends : null };
  }
  // A field has a grammar or a pattern, and never both.
  const rival = text && { grammar: "pattern", pattern: "grammar" }[id];
  if (rival) byId(rival).value = "";
  return { [id]: text || null, ...(rival && { [rival]: null }) };
}
