// Dates and times, always in the fleet's zone. A day is a string such as 2026-05-04.

import { NONE } from "./format.js";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
/** @type {Intl.DateTimeFormatOptions} */
const DATE = { day: "numeric", month: "short", year: "numeric" };
/** @type {Intl.DateTimeFormatOptions} */
const TIME = { hour: "numeric", minute: "2-digit" };
const days = new Intl.DateTimeFormat([], { ...DATE, timeZone: "UTC" });
/** @type {Map<string, Intl.DateTimeFormat>} */
const sortable = new Map();

export let zone = "UTC";
let formats = formatsIn(zone);

/** @param {string} timeZone */
function formatsIn(timeZone) {
  return {
    moments: new Intl.DateTimeFormat([], { ...DATE, ...TIME, timeZone }),
    hours: new Intl.DateTimeFormat([], { ...TIME, timeZone }),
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
 * As a `datetime-local` field holds it. Swedish dates are those of ISO 8601.
 * @param {Time} time
 * @param {string} [timeZone]
 */
export function wallClock(time, timeZone = zone) {
  const format =
    sortable.get(timeZone) ??
    new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium", timeZone });
  sortable.set(timeZone, format);
  return format.format(new Date(time)).replace(" ", "T");
}

/**
 * The reverse, earliest first: two in an hour that the clocks repeat, and none in one they skip.
 * @param {string} wall
 * @param {string} [timeZone]
 */
export function instants(wall, timeZone = zone) {
  const shown = Date.parse(`${wall}Z`);
  /** @param {number} time */
  const offsetAt = (time) => Date.parse(`${wallClock(time, timeZone)}Z`) - time;
  const guesses = new Set([shown - DAY, shown + DAY].map((near) => shown - offsetAt(near)));
  return [...guesses]
    .filter((time) => time + offsetAt(time) === shown)
    .map((time) => new Date(time).toISOString());
}

/**
 * A time that the clocks skip is taken as an hour later.
 * @param {string} wall
 */
export function instant(wall) {
  return instants(wall)[0] ?? instants(wallClock(Date.parse(`${wall}Z`) + HOUR, "UTC"))[0];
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
