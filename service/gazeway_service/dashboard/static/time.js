// Dates and times, always in the fleet's zone. A day is a string such as 2026-05-04.

import { NONE } from "./format.js";

const DAY = 86_400_000;
const DATE = { day: "numeric", month: "short", year: "numeric" },
  TIME = { hour: "numeric", minute: "2-digit" };
const days = new Intl.DateTimeFormat([], { ...DATE, timeZone: "UTC" });
let moments, hours, sortable;

export let zone;

export function setZone(timeZone) {
  if (timeZone === zone) return;
  moments = new Intl.DateTimeFormat([], { ...DATE, ...TIME, timeZone });
  hours = new Intl.DateTimeFormat([], { ...TIME, timeZone });
  sortable = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium", timeZone }); // as ISO 8601
  zone = timeZone;
}
setZone("UTC");

export function when(time) {
  return time ? moments.format(new Date(time)) : NONE;
}

export function stretch(from, to) {
  if (!to) return `From ${when(from)}, not ended`;
  if (when(from) === when(to)) return when(from);
  return `${when(from)} to ${dayOf(from) === dayOf(to) ? hours.format(new Date(to)) : when(to)}`;
}

/** As a `datetime-local` field holds it. */
export function wallClock(time) {
  return sortable.format(new Date(time)).replace(" ", "T");
}

/** The reverse. The second step is for a day on which the clocks change. */
export function instant(wall) {
  const wanted = Date.parse(`${wall}Z`),
    step = (guess) => guess + wanted - Date.parse(`${wallClock(guess)}Z`);
  return new Date(step(step(wanted))).toISOString();
}

export function dayOf(time = Date.now()) {
  return wallClock(time).slice(0, 10);
}

export function isDay(text) {
  return (
    /^(19[7-9]|2[01]\d)\d-\d\d-\d\d$/.test(text) &&
    !Number.isNaN(Date.parse(text)) &&
    plusDays(text, 0) === text
  );
}

export function plusDays(day, number) {
  return new Date(Date.parse(day) + number * DAY).toISOString().slice(0, 10);
}

export function dayName(day, style) {
  return style
    ? new Date(day).toLocaleDateString([], { ...style, timeZone: "UTC" })
    : days.format(new Date(day));
}

/** A period is `{from, to}` in days. As in the API, it ends just before `to`. */
export function daysUpTo(time, length = 7) {
  const to = plusDays(dayOf(time), 1);
  return { from: plusDays(to, -length), to };
}

export function lengthOf({ from, to }) {
  return (Date.parse(to) - Date.parse(from)) / DAY;
}

/** Its first and last day. It also takes the times of the API's answers. */
export function periodName({ from, to }) {
  const [first, last] = isDay(from)
    ? [from, plusDays(to, -1)]
    : [dayOf(from), dayOf(Math.max(Date.parse(from), Date.parse(to) - 1))];
  return days.formatRange(new Date(first), new Date(last));
}
