// Recordings whose time is in doubt, that are held back, or that clash, and the way out of each.

import { href } from "./address.js";
import { get } from "./api.js";
import { correctRecording } from "./correcting.js";
import { h } from "./dom.js";
import { inWords, span } from "./format.js";
import { action } from "./forms.js";
import { vehicleLink, whoAndWhere } from "./names.js";
import { badge, line, link, list, small } from "./parts.js";
import { when } from "./time.js";

/**
 * A mark and a sentence for each thing about it that a person must settle.
 * @param {Api.Recording} item
 */
function troubles(item) {
  const undated = item.status === "done" && !item.dated && !item.driver_id;
  const found = {
    "Time in doubt": item.doubt && inWords(item.doubt),
    Undated: undated && !item.doubt && "It has no time, so nobody can be assigned to it.",
    "Held back":
      item.withheld_seconds > 0 &&
      `${span(item.withheld_seconds)} of it may be an erased driver's, and is not scored.`,
    Clash:
      item.clash_seconds > 0 &&
      `For ${span(item.clash_seconds)} its driver is recorded elsewhere too, and both count.`,
  };
  return Object.entries(found).flatMap(([mark, why]) => (why ? [{ mark, why }] : []));
}

/** @param {Api.Recording} item */
export function marks(item) {
  return troubles(item).map(({ mark }) => badge(mark, "warning"));
}

/**
 * @param {Api.Recording} item
 * @param {Context["can"]} can
 */
export function waysOut(item, can) {
  if (!can("admin")) return small("An admin can correct it.");
  const name = item.file_name ?? when(item.started_at);
  const byClock = item.dated_by && (item.withheld_seconds > 0 || item.doubt?.includes("gps_time"));
  const settings = item.vehicle_id
    ? href("vehicles", item.vehicle_id, { at: "settings" })
    : "#/settings";
  return [
    action("Correct the clip", () => correctRecording(item.id), "btn-primary.btn-sm", name),
    byClock && link("Set its clock", settings, "btn-quiet.btn-sm"),
  ];
}

/**
 * @param {Named<Api.Recording>[]} items
 * @param {Context["can"]} can
 */
export function unsettledList(items, can) {
  return list(
    items.map((item) =>
      line(
        [
          h("a.name", { href: href("recordings", item.id) }, item.file_name ?? "A recording"),
          marks(item),
          small(
            whoAndWhere(item),
            ` · ${item.dated || item.doubt ? "" : "received "}`,
            when(item.started_at),
          ),
          troubles(item).map(({ why }) => h("div.explanation", why)),
        ],
        waysOut(item, can),
      ),
    ),
  );
}

/**
 * The recordings that have one of its drivers somewhere else at the same time.
 * @param {Api.Recording} item
 * @param {Api.Stint[]} stints
 */
export async function rivalsOf(item, stints) {
  const origin = Date.parse(item.started_at ?? item.received_at);
  /** @param {Api.Stint} stint */
  const during = ({ driver_id: driver, start, end }) => {
    const [from, to] = [start, end].map((t) => new Date(origin + 1000 * t).toISOString());
    return get("recordings", { driver_id: driver, from, to, dated: true, limit: 10 });
  };
  const driven = item.clash_seconds ? stints.filter((stint) => stint.driver_id) : [];
  const pages = await Promise.all(driven.map(during));
  return pages
    .flatMap((page) => page.items)
    .filter((other) => other.vehicle_id !== item.vehicle_id);
}

/**
 * On its own page, under the warnings that say what is wrong.
 * @param {Api.Recording} item
 * @param {Api.Recording[]} rivals
 * @param {Context["can"]} can
 */
export function settling(item, rivals, can) {
  /** @param {Api.Recording} other */
  const rival = (other) =>
    h(
      "p",
      "At the same time: ",
      h(
        "a",
        { href: href("recordings", other.id) },
        other.file_name ?? `the recording of ${when(other.started_at)}`,
      ),
      other.vehicle_id && [" in ", vehicleLink(other.vehicle_id)],
    );
  return troubles(item).length > 0 && [rivals.map(rival), h("div.tools.mb-3", waysOut(item, can))];
}
