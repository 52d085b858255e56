// Scores over time: a column for each, with a line for its likely range.

import { get } from "../api.js";
import { h } from "../dom.js";
import { range } from "../format.js";
import { card, empty } from "../parts.js";
import { loaded, SELDOM } from "../region.js";
import { dayName, dayOf, lengthOf, periodName, plusDays } from "../time.js";

const LEAST_DAYS = 14;

/** @param {Record<string, string | false>} entries */
export function legend(entries) {
  return h(
    "ul.legend",
    Object.entries(entries).map(([look, text]) => text && h("li", h(`span.key.${look}`), text)),
  );
}

/**
 * @typedef {Pick<Score, "score" | "score_interval"> & {label: string, said: string, look?: string}}
 *   Column
 */

/**
 * @param {string} name
 * @param {Column[]} steps
 * @param {number} top
 */
export function columnChart(name, steps, top) {
  /** @param {number} points */
  const height = (points) => `${(100 * points) / top}%`;
  const labelled = Math.ceil(steps.length / 4);
  /**
   * @param {Column} step
   * @param {number} index
   */
  const column = ({ score, score_interval: interval, label, said, look }, index) => {
    const [low, high] = interval ?? [0, 0];
    return h(
      "li",
      { title: said, class: look },
      h("span.visually-hidden", said),
      score != null && [
        h("span.column", { style: { height: height(score) } }),
        h("span.whisker", { style: { bottom: height(low), height: height(high - low) } }),
        steps.length <= 16 &&
          h("span.value", { "aria-hidden": "true", style: { bottom: height(high) } }, score),
      ],
      index % labelled === 1 % labelled && h("span.day", { "aria-hidden": "true" }, label),
    );
  };
  return h(
    "div.trend",
    h(
      "div.axis",
      { "aria-hidden": "true" },
      [top, top / 2, 0].map((points) => h("span", points)),
    ),
    h("ol", { "aria-label": name }, steps.map(column)),
  );
}

/**
 * @param {Api.Bucket[]} steps
 * @param {string} by
 * @param {Period} period
 */
function scoreColumns(steps, by, period) {
  const top =
    20 * Math.ceil(Math.max(20, ...steps.map((step) => step.score_interval?.[1] ?? 0)) / 20);
  /** @type {Intl.DateTimeFormatOptions} */
  const style = by === "month" ? { month: "short" } : { day: "numeric", month: "short" };
  /** @param {Api.Bucket} step */
  const column = (step) => {
    const day = dayOf(step.from);
    const unsure = step.unknown_motion ? ", speed unknown" : "";
    const said =
      step.score == null
        ? "no driving"
        : `${step.score}, likely ${range(step.score_interval)}${unsure}`;
    const look = `${day < period.from ? "earlier" : ""} ${unsure && "unsure"}`;
    return { ...step, label: dayName(day, style), said: `${periodName(step)}: ${said}`, look };
  };
  const scored = steps.filter((step) => step.score != null);
  return [
    columnChart(`Score by ${by}`, steps.map(column), top),
    legend({
      column: "Score",
      whisker: "Likely range",
      earlier: scored.some((step) => dayOf(step.from) < period.from) && "Before the period",
      unsure: scored.some((step) => step.unknown_motion) && "Speed unknown",
    }),
  ];
}

/**
 * A short period gets the days before it too, or it would show no trend.
 * @param {AbortSignal} signal
 * @param {"own/series" | "drivers/{}/series"} url
 * @param {Period} period
 */
export function trendCard(signal, url, period) {
  const days = Math.max(LEAST_DAYS, lengthOf(period));
  const shown = { from: plusDays(period.to, -days), to: period.to };
  const by = days <= 35 ? "day" : days <= 250 ? "week" : "month";
  return card(
    { title: `Score by ${by}`, below: periodName(shown) },
    loaded(
      signal,
      () => get(url, { ...shown, by, figures: false }),
      ({ items }) =>
        items.some((step) => step.score != null)
          ? scoreColumns(items, by, period)
          : empty("rentals", "No scored driving in these days"),
      SELDOM,
    ),
  );
}
