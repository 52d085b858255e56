import { changed } from "../address.js";
import { download, get, withQuery } from "../api.js";
import { h } from "../dom.js";
import { eventList } from "../events.js";
import { choice, filterBar, groupPicker, periodPicker, searchBox, underWay } from "../filters.js";
import { count, words } from "../format.js";
import { action } from "../forms.js";
import { getNamed } from "../names.js";
import { card, empty, heading } from "../parts.js";
import { loaded, paged } from "../region.js";
import { periodName } from "../time.js";

/**
 * @param {string} any
 * @param {string[]} names
 */
const options = (any, names) => [["", any], ...names.map((name) => [name, words(name)])];
const STATES = [
  ["", "Any verdict"],
  ["pending", "No verdict yet"],
  ...options("", [
    "disputed",
    "confirmed",
    "coached",
    "dismissed",
    "tentative",
    "unassigned",
  ]).slice(1),
];

/** @param {Context} context */
export default function events(context) {
  const { signal, period, group, params } = context;
  const wanted = Object.fromEntries(
    ["type", "severity", "state", "search", "driver", "vehicle"].map((name) => [
      name,
      params[name],
    ]),
  );
  const filters = () => {
    const { type, severity, state, search, driver, vehicle } = wanted;
    return {
      ...period,
      group,
      type,
      severity,
      search,
      driver_id: driver,
      vehicle_id: vehicle,
      ...(["tentative", "unassigned"].includes(state) ? { [state]: true } : { review: state }),
    };
  };
  /**
   * @param {string} name
   * @returns {(value: string) => void}
   */
  const set = (name) => (value) => {
    wanted[name] = value;
    region.restart(wanted);
  };
  /**
   * A link from a driver or a vehicle asks for exactly that one.
   * @param {"driver" | "vehicle"} kind
   */
  const only = (kind) =>
    wanted[kind] &&
    h(
      "button.btn.btn-quiet",
      {
        onclick: () => {
          location.hash = changed({ [kind]: null });
        },
        title: `Show every ${kind}`,
      },
      `Only ${wanted[kind]} ×`,
    );
  /** @param {string} cursor */
  const load = async (cursor) => {
    const [page, total] = await Promise.all([
      getNamed("events", { ...filters(), limit: 20, cursor }),
      get("events/count", filters()),
    ]);
    return { ...page, total };
  };
  const region = paged(
    signal,
    load,
    (items, { total }) =>
      items.length
        ? [
            h("p.sub", total.more && "More than ", count(total.count, "event"), ", newest first"),
            eventList(items, { params: { group } }),
          ]
        : empty("events", "No event matches", "Try another period, or fewer filters."),
    { main: true },
  );
  const controls = loaded(
    signal,
    () => get("policy/event-types"),
    ({ items }) =>
      filterBar(
        choice(
          "Type",
          options(
            "Any type",
            items.map(({ type }) => type),
          ),
          wanted.type,
          set("type"),
        ),
        choice(
          "Severity",
          options("Any severity", ["high", "medium", "low"]),
          wanted.severity,
          set("severity"),
        ),
        choice("Verdict", STATES, wanted.state, set("state")),
        searchBox("Search events", "Driver or vehicle", wanted.search, set("search")),
        only("driver"),
        only("vehicle"),
      ),
  );
  const exported = action("Export CSV", () =>
    download(withQuery("events.csv", filters()), `events-${period.from}.csv`),
  );
  return [
    heading("Events", {
      below: periodName(period),
      tools: [exported, groupPicker(context), periodPicker(period)],
    }),
    underWay(signal),
    card(null, controls, region),
  ];
}
