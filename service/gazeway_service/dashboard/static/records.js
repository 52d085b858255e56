// Lists of recordings and of shifts or rentals, as several views show them.

import { href } from "./address.js";
import { get, path } from "./api.js";
import { h } from "./dom.js";
import { outsidePeriod } from "./filters.js";
import { percent, span, sum, words } from "./format.js";
import { driverLink, getNamed, vehicleLink } from "./names.js";
import { badge, empty, small, table } from "./parts.js";
import { paged, SELDOM } from "./region.js";
import { scoreCell } from "./scores.js";
import { stretch, when } from "./time.js";
import { marks } from "./unsettled.js";

/** @typedef {Named<Api.Recording> & {turns?: Named<Api.Assignment>[]}} ListedRecording */

/**
 * What is still being done to it, if anything.
 * @param {Api.Recording} recording
 */
export function workOn({ status, rescoring, queue_position: place, progress }) {
  if (status === "queued")
    return place && place > 1 ? `Number ${place} in the queue` : "Waiting to be analysed";
  if (status === "processing") return `Analysing, ${percent(progress)}`;
  return status === "live" ? "Live" : rescoring && "Being scored again";
}

/**
 * For one that has ended.
 * @param {Api.Recording} recording
 */
export function whyNoScore({ score, coverage, error, withheld_seconds: withheld }) {
  if (error) return `Failed: ${error}`;
  if (score != null) return null;
  if (withheld) return "No score: it is held back.";
  return coverage == null
    ? "No score: the car was standing or slow throughout, or none of this time counts."
    : "No score: the driver's face was not seen while the car moved.";
}

/** @param {Api.Recording} item */
export function recordingResult(item) {
  return [standing(item), remark(item)];
}

/** @param {Api.Recording} item */
function standing(item) {
  const work = workOn(item);
  return [item.score != null && scoreCell(item), work && badge(work, "info"), marks(item)];
}

/** @param {Api.Recording} item */
function remark(item) {
  const why = !workOn(item) && whyNoScore(item);
  return why && h(item.error ? "div.text-danger-emphasis" : "div.sub", why);
}

/** @param {Api.Recording} item */
export function startOf(item) {
  return Date.parse(item.started_at ?? item.received_at);
}

/** @param {Api.Recording} item */
export function endOf(item) {
  return startOf(item) + 1000 * (item.duration ?? 1);
}

/**
 * A page of recordings. One with no single driver gets `turns`: the shifts and rentals that overlap
 * it.
 * @param {Api.Query<"GET", "recordings">} filters
 */
export async function getRecordings(filters) {
  /** @type {Api.Page<ListedRecording>} */
  const page = await getNamed("recordings", filters);

  const open = page.items.filter((item) => !item.driver_id && item.vehicle_id && item.dated);
  if (!open.length) return page;
  const [from, to] = [Math.min(...open.map(startOf)), Math.max(...open.map(endOf))].map((time) =>
    new Date(time).toISOString(),
  );
  const { items: turns } = await getNamed("assignments", {
    vehicle_id: [...new Set(open.map((item) => item.vehicle_id))],
    from,
    to,
    limit: 1000,
  });
  for (const item of open) {
    item.turns = turns
      .filter(
        (turn) =>
          turn.vehicle_id === item.vehicle_id &&
          Date.parse(turn.from) < endOf(item) &&
          (!turn.to || Date.parse(turn.to) > startOf(item)),
      )
      .reverse();
  }
  return page;
}

/** @param {ListedRecording} item */
export function driversOf(item) {
  return item.turns?.length
    ? item.turns.map((turn, index) => [index > 0 && ", ", driverLink(turn)])
    : driverLink(item);
}

/**
 * Says that a driver or a vehicle has recordings outside the period too, and leads to them.
 * @param {AbortSignal} signal
 * @param {Period} period
 * @param {{driver_id: string} | {vehicle_id: string}} whose
 */
export function recordingsOutside(signal, period, whose) {
  return outsidePeriod(signal, period, "recordings", async (bounds) => {
    const [newest] = (await get("recordings", { ...whose, ...bounds, limit: 1 })).items;
    return newest && (bounds.to ? startOf(newest) : endOf(newest));
  });
}

/**
 * @param {AbortSignal} signal
 * @param {Api.Query<"GET", "recordings">} filters
 */
export function recordingTable(signal, filters) {
  return paged(
    signal,
    (cursor) => getRecordings({ ...filters, limit: 8, cursor }),
    (items) =>
      items.length
        ? table(
            ["Start", filters.driver_id ? "Vehicle*" : "Driver*", "Length*", "Score", "Coverage*"],
            items.map((item) => [
              [
                h("a.name", { href: href("recordings", item.id) }, when(item.started_at)),
                item.alarm
                  ? badge(
                      `${words(item.alarm.type)} alarm: ${item.alarm.verdict ?? "no verdict yet"}`,
                    )
                  : item.triggered && badge("Triggered"),
                item.file_name && small(item.file_name),
              ],
              filters.driver_id ? vehicleLink(item.vehicle_id) : driversOf(item),
              span(item.duration),
              standing(item),
              percent(item.coverage),
              remark(item),
            ]),
          )
        : empty("live", "No recordings in this period"),
  );
}

/**
 * `filters` is a function, since they can change. `leaveOut` is a column that would say the same in
 * each row.
 * @param {AbortSignal} signal
 * @param {() => Api.Query<"GET", "assignments">} filters
 * @param {{leaveOut?: string, nothing: () => Child, limit?: number, main?: boolean}} options
 */
export function rentalTable(signal, filters, { leaveOut, nothing, limit = 5, main = false }) {
  /** @param {string} cursor */
  const load = async (cursor) => {
    const page = await getNamed("assignments", { ...filters(), limit, cursor });
    return {
      ...page,
      items: await Promise.all(
        page.items.map(async (item) => ({
          ...item,
          scored: {
            ...(await get(path("assignments/{assignment_id}/distraction", item.id))),
            now: null,
          },
        })),
      ),
    };
  };
  /** @type {Record<string, (item: Named<Api.Assignment> & {scored: Api.Scored}) => Child>} */
  const cells = {
    Reference: (item) => [
      h("a.name", { href: href("rentals", item.id) }, item.reference ?? "No reference"),
      small(stretch(item.from, item.to)),
    ],
    [leaveOut === "Vehicle" || main ? "Driver" : "Driver*"]: driverLink,
    "Vehicle*": (item) => vehicleLink(item.vehicle_id),
    Score: (item) => scoreCell(item.scored),
    "Events*": (item) => sum(Object.values(item.scored.events)),
  };
  const shown = Object.keys(cells).filter((name) => name.replace("*", "") !== leaveOut);
  return paged(
    signal,
    load,
    (items) =>
      items.length
        ? table(
            shown,
            items.map((item) => shown.map((name) => cells[name](item))),
          )
        : nothing(),
    { every: SELDOM, main },
  );
}
