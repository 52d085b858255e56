// What an import does with each row, or with each vehicle's speeds.

import { fill, h } from "../dom.js";
import { count, span, words } from "../format.js";
import { field, select } from "../forms.js";
import { badge, figures, list, small, table } from "../parts.js";
import { stretch } from "../time.js";

const AT_ONCE = 20;

/**
 * Those that most need a look come first.
 * @type {Record<Api.ImportedRow["fate"], [label: string, tone: Tone, why?: string]>}
 */
const FATES = {
  erased: [
    "Erased driver",
    "warning",
    "This time was an erased driver's. If this is someone else, assign it to them by hand first.",
  ],
  erased_driver: ["Left out with an erased driver", "warning", "It has that driver's id."],
  removed: ["Removed", "warning", "Any driving in that time becomes unassigned."],
  corrected: ["Corrected", "primary"],
  skipped: ["Left out by you", "secondary"],
  created: ["New", "success"],
  cancelled: ["Cancelled", "secondary", "No stored booking matches it."],
  repeated: ["Repeated", "secondary", "Another row has this time already."],
  unchanged: ["Unchanged", "secondary"],
};

/**
 * The first few, and a button for more.
 * @template Item
 * @param {Item[]} items
 * @param {(some: Item[]) => Child} show
 */
function unfolding(items, show) {
  const element = h("div");
  /** @type {(length: number) => HTMLElement} */
  const grow = (length) =>
    fill(
      element,
      show(items.slice(0, length)),
      length < items.length &&
        h(
          "button.btn.btn-quiet.btn-sm.mt-3",
          { type: "button", onclick: () => grow(5 * length) },
          `Show more of ${items.length.toLocaleString("en")}`,
        ),
    );
  return grow(AT_ONCE);
}

/**
 * @param {string} label
 * @param {string[]} names
 */
function mention(label, names) {
  const more = names.length > AT_ONCE ? ` and ${names.length - AT_ONCE} more` : "";
  return (
    names.length > 0 && h("p.hint.long", `${label}: ${names.slice(0, AT_ONCE).join(", ")}${more}.`)
  );
}

/** @param {Record<string, string>} matched */
function spellings(matched) {
  const pairs = Object.entries(matched).map(([written, id]) => `${written} as ${id}`);
  return mention("Matched", pairs);
}

/** @param {Api.Booking} booking */
function described({ reference, driver_id: driver, vehicle_id: vehicle, from, to }) {
  const who = [driver, vehicle].filter(Boolean).join(" in ");
  return [reference, who, from && stretch(from, to)].filter(Boolean).join(" · ");
}

/** @param {Api.ImportedRow} row */
function fate(row) {
  const [label, tone, why] = FATES[row.fate];
  return [
    h("div", h("span.me-2", `Line ${row.line}`), badge(label, tone)),
    h("div.long", described(row)),
    row.before && h("div.sub.long", `Was ${described(row.before)}`),
    why && small(why),
  ];
}

/** @param {Api.Imported} answer */
export function bookings(answer) {
  const groups = Object.entries(FATES)
    .map(([name, [label]]) => ({ label, rows: answer.rows.filter((row) => row.fate === name) }))
    .filter(({ rows }) => rows.length);
  const shown = h("div");
  const filter = select("fate", [
    ["", "All"],
    ...groups.map(
      ({ label, rows }) => /** @type {[string, string]} */ ([label, `${label} (${rows.length})`]),
    ),
  ]);
  const show = () => {
    const chosen = groups.filter(({ label }) => ["", label].includes(filter.value));
    const rows = chosen.flatMap((group) => group.rows);
    return fill(
      shown,
      unfolding(rows, (some) => list(some.map(fate))),
    );
  };
  filter.addEventListener("change", show);
  const { created, corrected, removed, unchanged, left_out: left } = answer;
  const counts = Object.entries({
    Corrected: corrected,
    Removed: removed,
    Unchanged: unchanged,
    "Left out": left,
  });
  return {
    summary: [
      figures({ New: created, ...Object.fromEntries(counts.filter(([, number]) => number)) }),
      mention("New vehicles", answer.new_vehicles),
      mention("New drivers", answer.new_drivers),
      spellings({ ...answer.matched_drivers, ...answer.matched_vehicles }),
    ],
    detail: [answer.rows.length > AT_ONCE && field("Rows", filter), show()],
  };
}

/** @param {Api.VehicleTelematics} item */
function speeds(item) {
  return [
    [
      h("span.long.me-2", item.vehicle_id),
      item.new_vehicle && badge("New vehicle", "warning"),
      item.first && small(stretch(item.first, item.last)),
    ],
    span(item.seconds),
    item.recordings,
    Object.entries(item.left_out).map(([why, rows]) => small(`${words(why)}: ${rows}`)),
  ];
}

/** @param {Api.Telematics} answer */
export function telematics({ used, left_out: left, vehicles, matched_vehicles: matched }) {
  const headers = ["Vehicle", "Speed for", "Recordings", "Left out"];
  return {
    summary: [h("p", `${count(used, "row")} used, and ${left} left out.`), spellings(matched)],
    detail: unfolding(vehicles, (some) => table(headers, some.map(speeds))),
  };
}
