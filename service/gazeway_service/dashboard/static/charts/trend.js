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
 * @param {Api.Bucket[]} steps
 * @param {string} by
 * @param {Period} period
 */
function scoreColumns(steps, by, period) {
  const top =
    20 * Math.ceil(Math.max(20, ...steps.map((step) => step.score_interval?.[1] ?? 0)) / 20);
  /** @param {number} points */
  const height = (points) => `${(100 * points) / top}%`;
  /** @type {Intl.DateTimeFormatOptions} */
  const style = by === "month" ? { month: "short" } : { day: "numeric", month: "short" };
  const labelled = Math.ceil(steps.length / 4);
  /**
   * @param {Api.Bucket} step
   * @param {number} index
   */
  const column = (step, index) => {
    const [low, high] = step.score_interval ?? [0, 0];
    const day = dayOf(step.from);
    const unsure = step.unknown_motion ? ", speed unknown" : "";
    const said =
      step.score == null
        ? "no driving"
        : `${step.score}, likely ${range(step.score_interval)}${unsure}`;
    return h(
      `li${day < period.from ? ".earlier" : ""}${step.unknown_motion ? ".unsure" : ""}`,
      { title: `${periodName(step)}: ${said}` },
      h("span.visually-hidden", `${periodName(step)}: ${said}`),
      step.score != null && [
        h("span.column", { style: { height: height(step.score) } }),
        h("span.whisker", { style: { bottom: height(low), height: height(high - low) } }),
        steps.length <= 16 &&
          h("span.value", { "aria-hidden": "true", style: { bottom: height(high) } }, step.score),
      ],
      index % labelled === 1 % labelled &&
        h("span.day", { "aria-hidden": "true" }, dayName(day, style)),
    );
  };
  const scored = steps.filter((step) => step.score != null);
  return [
    h(
      "div.trend",
      h(
        "div.axis",
        { "aria-hidden": "true" },
        [top, top / 2, 0].map((points) => h("span", points)),
      ),
      h("ol", { "aria-label": `Score by ${by}` }, steps.map(column)),
    ),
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
