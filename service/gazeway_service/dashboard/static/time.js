// Dates and times, always in the fleet's zone. A day is a string such as 2026-05-04.

import { NONE } from "./format.js";

const DAY = 86_400_000;
/** @type {Intl.DateTimeFormatOptions} */
const DATE = { day: "numeric", month: "short", year: "numeric" };
/** @type {Intl.DateTimeFormatOptions} */
const TIME = { hour: "numeric", minute: "2-digit" };
const days = new Intl.DateTimeFormat([], { ...DATE, timeZone: "UTC" });
export let zone = "UTC";
let formats = formatsIn(zone);

/** @param {string} timeZone */
function formatsIn(timeZone) {
  return {
    moments: new Intl.DateTimeFormat([], { ...DATE, ...TIME, timeZone }),
    hours: new Intl.DateTimeFormat([], { ...TIME, timeZone }),
    // Swedish dates are those of ISO 8601.
    sortable: new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium", timeZone }),
  };
}

/** @param {string} timeZone */
export function setZone(timeZone) {
  if (timeZone === zone) return;
  formats = formatsIn(timeZone);
  zone = timeZone;
}

/** @param {Time | null} time */
export function when(time) {
  return time ? formats.moments.format(new Date(time)) : NONE;
}

/**
 * @param {Time} from
 * @param {Time | null} to
 */
export function stretch(from, to) {
  if (!to) return `From ${when(from)}, not ended`;
  if (when(from) === when(to)) return when(from);
  const end = dayOf(from) === dayOf(to) ? formats.hours.format(new Date(to)) : when(to);
  return `${when(from)} to ${end}`;
}

/**
 * As a `datetime-local` field holds it.
 * @param {Time} time
 */
export function wallClock(time) {
  return formats.sortable.format(new Date(time)).replace(" ", "T");
}

/**
 * The reverse. The second step is for a day on which the clocks change.
 * @param {string} wall
 */
export function instant(wall) {
  const wanted = Date.parse(`${wall}Z`);
  /** @param {number} guess */
  const step = (guess) => guess + wanted - Date.parse(`${wallClock(guess)}Z`);
  return new Date(step(step(wanted))).toISOString();
}

/** @param {Time} [time] */
export function dayOf(time = Date.now()) {
  return wallClock(time).slice(0, 10);
}

/** @param {string} text */
export function isDay(text) {
  return (
    /^(19[7-9]|2[01]\d)\d-\d\d-\d\d$/.test(text) &&
    !Number.isNaN(Date.parse(text)) &&
    plusDays(text, 0) === text
  );
}

/**
 * @param {string} day
 * @param {number} number
 */
export function plusDays(day, number) {
  return new Date(Date.parse(day) + number * DAY).toISOString().slice(0, 10);
}

/**
 * @param {string} day
 * @param {Intl.DateTimeFormatOptions} [style]
 */
export function dayName(day, style) {
  return style
    ? new Date(day).toLocaleDateString([], { ...style, timeZone: "UTC" })
    : days.format(new Date(day));
}

/**
 * A period is `{from, to}` in days. As in the API, it ends just before `to`.
 * @param {Time} time
 * @param {number} [length]
 */
export function daysUpTo(time, length = 7) {
  const to = plusDays(dayOf(time), 1);
  return { from: plusDays(to, -length), to };
}

/**
 * The period that an address names, if it names a real one.
 * @param {Texts} params
 */
export function periodIn({ from, to }) {
  return isDay(from) && isDay(to) && from < to ? { from, to } : null;
}

/** @param {Period} period */
export function lengthOf({ from, to }) {
  return (Date.parse(to) - Date.parse(from)) / DAY;
}

/**
 * Its first and last day. It also takes the times of the API's answers.
 * @param {Period} period
 */
export function periodName({ from, to }) {
  const [first, last] = isDay(from)
    ? [from, plusDays(to, -1)]
    : [dayOf(from), dayOf(Math.max(Date.parse(from), Date.parse(to) - 1))];
  return days.formatRange(new Date(first), new Date(last));
}
