// How often Gazeway was right, by the fleet's own verdicts.

import { href } from "../address.js";
import { get } from "../api.js";
import { columnChart, legend } from "../charts/trend.js";
import { h } from "../dom.js";
import { groupPicker, periodPicker } from "../filters.js";
import { count, NONE, percent, sum, words } from "../format.js";
import { lessons } from "../lessons.js";
import { driverLink, named, vehicleLink } from "../names.js";
import {
  badge,
  card,
  empty,
  figures,
  halves,
  heading,
  hint,
  line,
  link,
  list,
  small,
  table,
} from "../parts.js";
import { loaded, SELDOM, silent } from "../region.js";
import { meter } from "../scores.js";
import { dayName, lengthOf, periodName, plusDays } from "../time.js";

const LEAST_WEEKS = 8;
const MOST_OWNERS = 10;
const OUTLIER_DAYS = 30; // a week seldom has the five wrong events that it takes

/** @param {Api.Rating} rating */
function inPercent({ precision, interval }) {
  const [score, ...ends] = [precision ?? 0, ...(interval ?? [])].map((one) =>
    Math.round(100 * one),
  );
  return { score, score_interval: ends };
}

/** @param {Api.Rating} rating */
function likely({ interval }) {
  return interval ? interval.map(percent).join(" to ") : NONE;
}

/** @param {Api.Rating} rating */
function share(rating) {
  if (rating.precision == null) return h("span.sub", "No verdicts");
  return h(
    "div.score-cell",
    h("div", h("strong", percent(rating.precision)), h("div.sub.text-nowrap", likely(rating))),
    meter(inPercent(rating)),
  );
}

/** @param {Api.Accuracy} found */
function overall({ overall: all, items }) {
  return [
    h(
      "div.summary",
      h(
        "div.hero",
        h(
          "dl",
          h("dt", "Share of events that were right"),
          h("dd", percent(all.precision ?? null)),
        ),
        all.precision != null && meter(inPercent(all)),
      ),
      figures({
        "Likely range": likely(all),
        Right: all.right,
        Wrong: all.wrong,
        Undecided: all.unclear,
        "Not reviewed": all.unreviewed,
        Missed: sum(items.map((item) => item.missed)),
      }),
    ),
    hint(
      "An event was right if it was confirmed, coached, excused or another driver's. It was wrong ",
      "if it did not happen, or was of another kind. Events with no verdict may differ.",
    ),
  ];
}

/** @param {Api.TypeRating[]} items */
function byKind(items) {
  const rows = items
    .filter((item) => item.right + item.wrong + item.unclear + item.unreviewed + item.missed)
    .map((item) => [words(item.type), share(item), item.right, item.wrong, item.missed]);
  return rows.length
    ? table(["Event", "Share right", "Right*", "Wrong", "Missed"], rows)
    : empty("events", "No events in these days");
}

/**
 * @template {Api.OwnerRating} Owner
 * @param {string} kind
 * @param {Owner[]} owners
 * @param {(owner: Owner) => Child} name
 */
function byOwner(kind, owners, name) {
  const rows = owners.map((owner) => [
    [name(owner), owner.stands_out && h("div", badge("Stands out", "warning"))],
    share(owner),
    owner.right,
    owner.wrong,
  ]);
  return card(
    { title: `By ${kind}`, below: `The ${MOST_OWNERS} with the most wrong events` },
    rows.length
      ? table([words(kind), "Share right", "Right*", "Wrong"], rows)
      : empty("review", "No verdicts in these days"),
  );
}

/** @param {Api.Accuracy} found */
function ofAlarms(found) {
  /** @type {[string, string, Api.Rating][]} */
  const rows = [
    ["Confirmed alarms", "By the verdicts on their events", found.confirmed_alarms],
    ["Refuted alarms", "By spot checks", found.refuted_alarms],
    ["Near misses", "By spot checks", found.near_misses],
  ];
  return table(
    ["Of", "Share right", "Right*", "Wrong"],
    rows.map(([name, how, rating]) => [
      [name, small(how)],
      share(rating),
      rating.right,
      rating.wrong,
    ]),
  );
}

/**
 * A short period gets the weeks before it too, or it would show no trend.
 * @param {Context} context
 */
function overTime({ signal, period, group }) {
  const from = plusDays(period.to, -Math.max(7 * LEAST_WEEKS, lengthOf(period)));
  const monday = plusDays(from, -((new Date(from).getUTCDay() + 6) % 7));
  const shown = { from: monday, to: period.to };
  /** @param {Api.Accuracy} found */
  const draw = ({ weeks }) => {
    if (weeks.every((week) => week.precision == null)) return empty("review", "No verdicts yet");
    const steps = Array.from({ length: Math.ceil(lengthOf(shown) / 7) }, (_, index) => {
      const day = plusDays(monday, 7 * index);
      const week = weeks.find((each) => each.week === day && each.precision != null);
      const label = dayName(day, { day: "numeric", month: "short" });
      const said = week
        ? `${percent(week.precision ?? null)}, likely ${likely(week)}`
        : "no verdicts";
      const height = week ? inPercent(week) : { score: null, score_interval: null };
      return { ...height, label, said: `The week of ${label}: ${said}` };
    });
    return [
      columnChart("Share right by week", steps, 100),
      legend({ column: "Share right, in percent", whisker: "Likely range" }),
    ];
  };
  return card(
    { title: "By week", below: periodName(shown) },
    loaded(signal, () => get("accuracy", { ...shown, group }), draw, SELDOM),
  );
}

/** @param {Api.OwnerRating[]} drivers */
function withNames(drivers) {
  return named(drivers.map((driver) => ({ ...driver, driver_id: driver.id })));
}

/**
 * For Today: the cameras and drivers with far more wrong events than the rest, if any.
 * @param {Context} context
 */
export function standingOut({ signal, period, group }) {
  const days = { from: plusDays(period.to, -OUTLIER_DAYS), to: period.to };
  const load = async () => {
    const { vehicles, drivers } = await get("accuracy/outliers", { ...days, group });
    return { vehicles, drivers: await withNames(drivers) };
  };
  /**
   * @param {Child} name
   * @param {string} kind
   * @param {Api.Rating} rating
   */
  const row = (name, kind, { right, wrong }) =>
    line(
      [name, small(`${wrong} of ${count(right + wrong, "judged event")} were wrong`)],
      badge(kind),
    );
  /** @param {Awaited<ReturnType<typeof load>>} found */
  const draw = ({ vehicles, drivers }) =>
    vehicles.length + drivers.length > 0 &&
    card(
      {
        title: "Often wrongly accused",
        below: `Far more than the rest, in ${OUTLIER_DAYS} days`,
        tools: link("Accuracy", href("accuracy", null, { ...days, group }), "btn-quiet.btn-sm"),
      },
      list([
        ...vehicles.map((each) => row(vehicleLink(each.id), "Camera", each)),
        ...drivers.map((each) => row(driverLink(each), "Driver", each)),
      ]),
    );
  return silent(loaded(signal, load, draw, SELDOM));
}

/** @param {Context} context */
export default function accuracy(context) {
  const { signal, period, group, can } = context;
  const load = async () => {
    const found = await get("accuracy", { ...period, group });
    return { found, drivers: await withNames(found.drivers.slice(0, MOST_OWNERS)) };
  };
  const weeks = overTime(context);
  const checks = can("review") && link("Spot checks", "#/spot-checks", "btn-quiet.btn-sm");
  /** @param {Awaited<ReturnType<typeof load>>} data */
  const draw = ({ found, drivers }) => [
    card(null, overall(found)),
    halves(
      [
        card("By kind", byKind(found.items)),
        card({ title: "Alarms and near misses", tools: checks }, ofAlarms(found)),
      ],
      [
        weeks,
        byOwner("camera", found.vehicles.slice(0, MOST_OWNERS), ({ id }) => vehicleLink(id)),
        byOwner("driver", drivers, driverLink),
      ],
    ),
  ];
  return [
    heading("Accuracy", {
      below: `How often Gazeway was right by your verdicts, ${periodName(period)}`,
      tools: [groupPicker(context), periodPicker(period)],
    }),
    loaded(signal, load, draw, SELDOM),
    lessons(context),
  ];
}
