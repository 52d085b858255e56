// A score, always with its likely range and whatever it rests on.

import { changed } from "./address.js";
import { h } from "./dom.js";
import { count, NONE, percent, range, span, sum, words } from "./format.js";
import { badge, bar, empty, figures, hint, link, small } from "./parts.js";
import { daysUpTo, periodName, when } from "./time.js";

const UNSCORED = ["smoking", "no_seat_belt"];
const UNKNOWN_MOTION =
  "The speed was unknown for most of this time, so the car may have been standing.";
const FLAGS = { little_observed: "Little observed", low_coverage: "Low coverage" };

/** @param {Api.Driver} driver */
export function flags(driver) {
  return [
    driver.synthetic && badge("Synthetic", "info"),
    driver.retired && badge("Retired"),
    driver.score != null && driver.flags.map((flag) => badge(FLAGS[flag], "warning")),
  ];
}

/** @param {Score} scored */
export function motion({ score, unknown_motion: unknown }) {
  return score != null && unknown && badge("Speed unknown", "warning", UNKNOWN_MOTION);
}

/**
 * From 0 to 100: a dot for the score, on a band for its likely range.
 * @param {Pick<Score, "score" | "score_interval">} scored
 */
export function meter({ score, score_interval: interval }) {
  const [low, high] = interval ?? [0, 0];
  return h(
    "span.meter",
    { "aria-hidden": "true" },
    h("span.band", { style: { left: `${low}%`, width: `${high - low}%` } }),
    h("span.dot", { style: { left: `${score}%` } }),
  );
}

/**
 * @param {Score} scored
 * @param {{withMeter?: boolean}} [options]
 */
export function scoreCell(scored, { withMeter = false } = {}) {
  if (scored.score == null) return h("span.sub", "No score");
  return h(
    "div.score-cell",
    h(
      "div",
      h("strong", scored.score),
      " ",
      h("span.sub.text-nowrap", `(${range(scored.score_interval)})`),
      h("div", motion(scored)),
    ),
    withMeter && meter(scored),
  );
}

/**
 * It gets a colour only if the score `before` lies outside the likely range.
 * @param {Score} scored
 * @param {number | null} before
 */
export function change({ score, score_interval: interval }, before) {
  if (score == null || before == null) return h("span.sub", NONE);
  if (score === before) return h("span.sub.text-nowrap", "No change");
  const [arrow, way] = score > before ? ["▲", "worse"] : ["▼", "better"];
  const slight = interval && interval[0] <= before && before <= interval[1];
  return h(
    `span.change.${slight ? "slight" : way}`,
    { title: slight && "Within the likely range" },
    `${arrow} ${Math.abs(score - before)} ${way}`,
  );
}

/**
 * `period` says what time it is for, and `more` are further figures.
 * @param {Score & Partial<Api.Scored>} scored
 * @param {string} period
 * @param {Record<string, Child>} [more]
 */
export function scoreSummary(scored, period, more = {}) {
  const { score, provisional_seconds: provisional = 0, tentative_events: tentative = 0 } = scored;
  const own = scored.events && {
    Observed: span(scored.observed_seconds ?? null),
    Events: sum(Object.values(scored.events)),
    ...Object.fromEntries(
      Object.entries(scored.events)
        .filter(([type]) => UNSCORED.includes(type))
        .map(([type, total]) => [`${words(type)} (not scored)`, total]),
    ),
  };
  return [
    h(
      "div.summary",
      h(
        "div.hero",
        h("dl", h("dt", "Distraction score"), h("dd", score ?? NONE)),
        small(period),
        score != null && [
          meter(scored),
          h("div.ends", h("span", "0 attentive"), h("span", "100 distracted")),
        ],
      ),
      figures({
        "Likely range": range(scored.score_interval),
        ...more,
        ...own,
        Coverage: percent(scored.coverage),
      }),
    ),
    motion(scored) && hint(motion(scored), UNKNOWN_MOTION),
    provisional > 0 &&
      hint(
        badge("Provisional", "warning"),
        `${span(provisional)} of this is from before the road centre was known.`,
      ),
    tentative > 0 &&
      hint(
        h("span.badge.tentative", "Tentative"),
        count(tentative, "more event waits", "more events wait"),
        " for the road centre to be known or for a reviewer, outside this score.",
      ),
  ];
}

/**
 * For a period with no score. It leads to the newest driving, if there is any.
 * @param {Api.Scored} scored
 * @param {string | null | undefined} lastSeen
 * @param {string} never
 */
export function noScore(scored, lastSeen, never) {
  if (scored.coverage === 0)
    return empty(
      "blind",
      `No score for ${periodName(scored)}`,
      "The camera did not see the driver while the car moved.",
    );
  if (!lastSeen) return empty("eye", never);
  const inside =
    Date.parse(lastSeen) > Date.parse(scored.from) && Date.parse(lastSeen) <= Date.parse(scored.to);
  return empty(
    "rentals",
    `No scored driving in ${periodName(scored)}`,
    `The newest recording ended on ${when(lastSeen)}.`,
    !inside && link("Show that week", changed(daysUpTo(lastSeen))),
  );
}

/** @param {Api.Scored} scored */
export function factorList({ factors }) {
  const some = factors.filter((factor) => factor.points).sort((a, b) => b.points - a.points);
  const total = sum(some.map((factor) => factor.points));
  return some.length
    ? [
        h(
          "ul.factors",
          some.map(({ name, points }) =>
            h("li", h("span", words(name)), h("strong", points), bar(points / total)),
          ),
        ),
        hint(`These points add up to the score of ${total}.`),
      ]
    : empty("review", "Nothing adds to the score");
}
