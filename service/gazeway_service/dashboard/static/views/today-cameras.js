// On Today: the cameras that are in trouble, and those that are live.

import { href } from "../address.js";
import { get } from "../api.js";
import { cameraBadge, cameraNote } from "../cameras.js";
import { h } from "../dom.js";
import { words } from "../format.js";
import { getNamed } from "../names.js";
import { badge, card, empty, hint, line, list, small } from "../parts.js";
import { loaded, OFTEN, SOMETIMES } from "../region.js";
import { when } from "../time.js";

const SHOWN = 5;
const MOST_LIVE = 20;

/**
 * Vehicles whose camera is in trouble, and any other camera with a blind event that nobody has
 * reviewed.
 * @param {Context} context
 * @param {{set(number: number): void}} total
 */
export function cameras({ signal, group }, total) {
  /** @type {string[] | undefined} */
  let blind;
  const load = async () => {
    blind ??= (await get("policy/event-types")).items
      .filter(({ accuses }) => !accuses)
      .map(({ type }) => type);
    return Promise.all([
      get("cameras", { group, trouble: true, limit: 10_000 }),
      ...blind.map((type) => getNamed("events", { type, group, review: "pending", limit: 25 })),
    ]);
  };
  return card(
    "Cameras that need attention",
    loaded(
      signal,
      load,
      ([{ items }, ...pages]) => {
        const listed = new Set(items.map((camera) => camera.vehicle_id));
        const events = pages
          .flatMap((page) => page.items)
          .filter((event) => !listed.has(event.vehicle_id ?? ""))
          .sort((a, b) => b.started_at.localeCompare(a.started_at));
        const others = [...Map.groupBy(events, (event) => event.vehicle_id ?? event.driver_name)];
        const rows = [
          ...items
            .slice(0, SHOWN)
            .map((camera) =>
              line(
                [
                  h("a.name", { href: href("vehicles", camera.vehicle_id) }, camera.vehicle_id),
                  small(cameraNote(camera)),
                ],
                cameraBadge(camera),
              ),
            ),
          ...others
            .slice(0, SHOWN)
            .map(([name, [newest, ...older]]) =>
              line(
                [
                  h("a.name", { href: href("review", newest.id) }, name),
                  small(
                    when(newest.started_at),
                    older.length > 0 && `, and ${older.length} earlier`,
                  ),
                ],
                badge(words(newest.type), "warning"),
              ),
            ),
        ];
        total.set(items.length + others.length);
        return rows.length
          ? [
              list(rows),
              items.length > SHOWN &&
                hint(
                  h(
                    "a",
                    { href: href("vehicles", null, { group, show: "trouble" }) },
                    `See all ${items.length} vehicles`,
                  ),
                ),
            ]
          : empty("live", "No camera is silent, blocked or badly aimed");
      },
      3 * SOMETIMES,
    ),
  );
}

/** @param {Context} context */
export function liveNow({ signal, group }) {
  const load = async () => {
    const [streams, agents, ofGroup] = await Promise.all([
      getNamed("live", { limit: group ? 1000 : MOST_LIVE }),
      get("agents", { status: "ok", group, limit: MOST_LIVE }),
      group ? get("recordings", { status: "live", group, limit: MOST_LIVE }) : null,
    ]);
    const wanted = streams.items.filter(
      (stream) => !ofGroup || ofGroup.items.some(({ id }) => id === stream.recording_id),
    );
    return [
      ...wanted.map(({ driver_id: id, driver_name: name, vehicle_id: vehicle, now }) => ({
        id,
        name: name || `Unassigned in ${vehicle}`,
        vehicle,
        zone: now?.zone ?? "connecting",
        alert: now?.alert,
      })),
      ...agents.items
        .filter(({ health }) => health.source === "camera")
        .map(({ vehicle_id: vehicle }) => ({
          id: null,
          name: vehicle,
          vehicle,
          zone: "agent",
          alert: null,
        })),
    ];
  };
  return card(
    "Live now",
    loaded(
      signal,
      load,
      (streams) =>
        streams.length
          ? list(
              streams.map(({ id, name, vehicle, zone, alert }) =>
                line(
                  h("a.name", { href: href("watch", id, id ? {} : { vehicle }) }, name),
                  alert ? badge(`Alert: ${words(alert.type)}`, "danger") : badge(words(zone)),
                ),
              ),
            )
          : empty("eye", "Nobody is streaming"),
      OFTEN,
    ),
  );
}
