// Numbers and names as words.

export const NONE = "–";

/** @param {string | null | undefined} name */
export function words(name) {
  return name ? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ") : NONE;
}

/**
 * A sentence that quotes the API's names for fields.
 * @param {string} text
 */
export function inWords(text) {
  return text.replace(/`([^`]*)`/g, (_, name) => name.replaceAll("_", " "));
}

/**
 * @param {number} number
 * @param {string} noun
 * @param {string} [plural]
 */
export function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** @param {number | null} share */
export function percent(share) {
  return share == null ? NONE : `${Math.round(100 * share)}%`;
}

/** @param {number[] | null} interval */
export function range(interval) {
  return interval ? `${interval[0]} to ${interval[1]}` : NONE;
}

/** @param {number} seconds */
export function clock(seconds) {
  const text = new Date(1000 * seconds).toISOString();
  return seconds >= 3600 ? text.slice(11, 19) : text.slice(14, 19);
}

/** @param {number | null} seconds */
export function span(seconds) {
  if (seconds == null) return NONE;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** @param {number[]} numbers */
export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
