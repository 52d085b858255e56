// The ranking of drivers.

import { href, reopen } from "../address.js";
import { download, get, send, withQuery } from "../api.js";
import { fill, h } from "../dom.js";
import { choice, filterBar, groupPicker, periodPicker, searchBox, underWay } from "../filters.js";
import { count, NONE, percent, span } from "../format.js";
import { action } from "../forms.js";
import { card, empty, heading, hint, small, table } from "../parts.js";
import { paged, SELDOM } from "../region.js";
import { confirmed } from "../removal.js";
import { change, flags, scoreCell } from "../scores.js";
import { lengthOf, periodName, when } from "../time.js";

const ORDERS = {
  "": "Most distracted first",
  worsened: "Those who got worse",
  retired: "Retired drivers",
};

/**
 * @param {Api.Driver[]} drivers
 * @param {Context["can"]} can
 */
export function demoNotice(drivers, can) {
  const remove = async () => {
    if (
      await confirmed(
        "Remove the demo?",
        "Remove",
        "The demo's five drivers and seven cars go, with their recordings, rentals and " +
          "events. Your own records stay.",
        () => send("DELETE", "demo"),
      )
    )
      reopen();
  };
  return (
    drivers.some((driver) => driver.synthetic) &&
    h(
      "div.panel.line.py-2",
      h("span.what.sub", "The demo's drivers and cars are made up."),
      can("admin") && action("Remove the demo", remove, "btn-quiet.btn-sm"),
    )
  );
}

/**
 * @param {Api.Driver[]} drivers
 * @param {Period} period
 * @param {{brief?: boolean}} [options]
 */
export function rankingTable(drivers, period, { brief = false } = {}) {
  return table(
    [
      "Rank",
      "Driver",
      "Score (likely range)",
      "Trend*",
      ...(brief ? [] : ["Observed*", "Coverage*", "Last seen*"]),
    ],
    drivers.map((driver) => [
      driver.rank ?? NONE,
      [
        h("a.name", { href: href("drivers", driver.id, period) }, driver.name ?? driver.id),
        flags({ ...driver, synthetic: driver.synthetic && !brief }),
      ],
      scoreCell(driver, { withMeter: true }),
      change(driver, driver.previous_score),
      ...(brief
        ? []
        : [span(driver.observed_seconds), percent(driver.coverage), small(when(driver.last_seen))]),
    ]),
  );
}

/** @param {Context} context */
export default function fleet(context) {
  const { signal, period, group, params, can } = context;
  const notice = h("div");
  const wanted = {
    search: params.search,
    order: Object.hasOwn(ORDERS, params.order) ? params.order : "",
  };
  const filters = () => ({
    ...period,
    group,
    search: wanted.search,
    ...(wanted.order === "retired" ? { retired: true } : { order: wanted.order }),
  });
  /**
   * @param {keyof typeof wanted} name
   * @returns {(value: string) => void}
   */
  const set = (name) => (value) => {
    wanted[name] = value;
    region.restart(wanted);
  };
  const region = paged(
    signal,
    (cursor) => get("drivers", { ...filters(), limit: 25, cursor }),
    (items, { total }) => {
      fill(notice, demoNotice(items, can));
      if (!items.length)
        return empty(
          "drivers",
          wanted.search || wanted.order || group
            ? "No driver matches"
            : "No driver has been named or assigned yet",
        );
      return [
        rankingTable(items, period),
        hint(
          `${count(total, "driver")}. 0 is attentive and 100 distracted, `,
          `and the trend is from the ${count(lengthOf(period), "day")} before. `,
          "The rank goes by the low end of the likely range. " +
            "A driver seen too little is flagged, not ranked.",
        ),
      ];
    },
    { every: SELDOM, main: true },
  );
  const exported = action(
    "Export CSV",
    () => download(withQuery("drivers.csv", filters()), `ranking-${period.from}.csv`),
    "btn-quiet.btn-sm",
  );
  return [
    heading("Fleet", {
      below: "Who is most distracted, and who is changing",
      tools: [groupPicker(context), periodPicker(period)],
    }),
    underWay(signal),
    card(
      { title: "Drivers", below: periodName(period), tools: exported },
      filterBar(
        searchBox("Search drivers", "Search by name or id", wanted.search, set("search")),
        choice("Show", ORDERS, wanted.order, set("order")),
      ),
      region,
    ),
    notice,
  ];
}
