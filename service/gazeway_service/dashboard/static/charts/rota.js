// Who drove a vehicle: a row for each day, from midnight to midnight.

import { h } from "../dom.js";
import { dayName, instant, lengthOf, plusDays, stretch } from "../time.js";
import { MARKS, mark } from "./timeline.js";
import { legend } from "./trend.js";

const SHADES = 5; // with more drivers, only the labels tell them apart

/**
 * Unassigned time is a turn without `href`.
 * @param {Period} period
 * @param {{from: Time, to: Time | null, label: string, href?: string}[]} turns
 * @param {Api.Event[]} events
 */
export function rota(period, turns, events) {
  const drivers = [...new Set(turns.filter((turn) => turn.href).map((turn) => turn.label))];
  /** @param {string} label */
  const shade = (label) => (drivers.length > SHADES ? "shade0" : `shade${drivers.indexOf(label)}`);
  const keys =
    drivers.length > SHADES
      ? { "turn.shade0": "A driver" }
      : Object.fromEntries(drivers.map((label) => [`turn.${shade(label)}`, label]));
  /** @param {string} day */
  const row = (day) => {
    const [start, end] = [day, plusDays(day, 1)].map((edge) =>
      Date.parse(instant(`${edge}T00:00`)),
    );
    /** @param {Time} time */
    const share = (time) => Math.min(1, Math.max(0, (+new Date(time) - start) / (end - start)));
    const bars = turns.map(({ from, to, label, href }) => {
      const left = share(from);
      const width = share(to ?? Date.now()) - left;
      const title = `${label}: ${stretch(from, to)}`;
      const style = { left: `${100 * left}%`, width: `${100 * width}%` };
      return (
        width > 0 &&
        (href
          ? h(`a.turn.${shade(label)}`, { href, title, "aria-label": title, style }, label)
          : h("span.turn.nobody", { title, style }))
      );
    });
    const today = events.filter(
      ({ started_at: at }) => Date.parse(at) >= start && Date.parse(at) < end,
    );
    return h(
      "li",
      h("span.sub", dayName(day, { weekday: "short", day: "numeric", month: "short" })),
      h(
        "div.track",
        bars,
        today.map((event) => mark(event, share(event.started_at))),
      ),
    );
  };
  const days = Array.from({ length: lengthOf(period) }, (_, index) => plusDays(period.from, index));
  return [
    h(
      "ol.rota",
      h(
        "li",
        { "aria-hidden": "true" },
        h("span"),
        h(
          "div.hours.sub",
          ["0", "6", "12", "18", "24"].map((hour) => h("span", hour)),
        ),
      ),
      days.map(row),
    ),
    legend({ ...keys, "turn.nobody": "Unassigned", ...MARKS }),
  ];
}
