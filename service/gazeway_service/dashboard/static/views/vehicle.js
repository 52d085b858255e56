import { href, hrefCarrying } from "../address.js";
import { all, get, path } from "../api.js";
import { assign } from "../assigning.js";
import { cameraAdvice, cameraBadge, cameraNote } from "../cameras.js";
import { rota } from "../charts/rota.js";
import { fill, h } from "../dom.js";
import { periodPicker, underWay } from "../filters.js";
import { count, percent, span, sum, words } from "../format.js";
import { action } from "../forms.js";
import { getNamed, named } from "../names.js";
import {
  badge,
  bar,
  card,
  columns,
  empty,
  figures,
  heading,
  hint,
  line,
  link,
  list,
  small,
} from "../parts.js";
import { endOf, recordingsOutside, recordingTable, rentalTable, startOf } from "../records.js";
import { loaded, paged, refreshAll, SELDOM, SOMETIMES } from "../region.js";
import { noScore, scoreSummary } from "../scores.js";
import { lengthOf, periodName, plusDays, stretch } from "../time.js";
import { unsettledList } from "../unsettled.js";
import { settings } from "./vehicle-settings.js";

const MOST_DAYS = 14;
const MOST_RECORDINGS = 100;
const MOST_EVENTS = 300; // on the timeline

/** @param {Context} context */
function whoDrove({ signal, id, period }) {
  const days = { from: plusDays(period.to, -Math.min(MOST_DAYS, lengthOf(period))), to: period.to };
  const its = { ...days, vehicle_id: id };
  const load = () =>
    Promise.all([
      all("assignments", its).then(named),
      all(path("vehicles/{vehicle_id}/unassigned", id), days),
      getNamed("recordings", { ...its, limit: MOST_RECORDINGS }),
      get("events", { ...its, limit: MOST_EVENTS }),
    ]);
  return card(
    { title: "Who drove", below: periodName(days) },
    loaded(
      signal,
      load,
      ([rentals, gaps, recordings, events]) => {
        /** @param {Api.Recording} item */
        const inRental = (item) =>
          rentals.some(
            ({ driver_id: driver, from, to }) =>
              driver === item.driver_id &&
              Date.parse(from) <= startOf(item) &&
              (!to || startOf(item) < Date.parse(to)),
          );
        const sentWithDriver = recordings.items.filter(
          (item) => item.driver_id && item.duration && !inRental(item),
        );
        const turns = [
          ...rentals.map((item) => ({
            ...item,
            label: item.driver_name,
            href: href("rentals", item.id),
          })),
          ...sentWithDriver.map((item) => ({
            from: startOf(item),
            to: endOf(item),
            label: item.driver_name,
            href: href("recordings", item.id),
          })),
          ...gaps.map((item) => ({ ...item, label: "Unassigned" })),
        ];
        return turns.length
          ? [
              rota(days, turns, events.items),
              events.next && hint(`Only the newest ${MOST_EVENTS} events are marked.`),
              recordings.next &&
                sentWithDriver.length > 0 &&
                hint(
                  "Of clips sent with a driver's name, ",
                  `only those among the newest ${MOST_RECORDINGS} are drawn.`,
                ),
            ]
          : empty("rentals", "Nobody drove it in these days");
      },
      SELDOM,
    ),
  );
}

/** @param {Context} context */
function unassigned({ signal, id, period, can }) {
  /**
   * No assignment reaches a clip with no sure time, so those are offered for correction.
   * @param {Api.Unassigned} gap
   */
  const withClips = async (gap) => {
    if (!gap.undated_recordings.length) return { ...gap, undated: [], assignable: true };
    const within = { vehicle_id: id, from: gap.from, to: gap.to };
    const [undated, dated] = await Promise.all(
      [false, true].map((dated) => getNamed("recordings", { ...within, dated })),
    );
    return {
      ...gap,
      undated: undated.items.filter((item) => gap.undated_recordings.includes(item.id)),
      assignable: dated.items.some((item) => !item.driver_id),
    };
  };
  /** @param {string} cursor */
  const load = async (cursor) => {
    const page = await get(path("vehicles/{vehicle_id}/unassigned", id), {
      ...period,
      limit: 5,
      cursor,
    });
    return { ...page, items: await Promise.all(page.items.map(withClips)) };
  };
  /** @param {Awaited<ReturnType<typeof withClips>>} gap */
  const row = ({ from, to, observed_seconds: seen, events, undated, assignable }) => {
    const give = async () => {
      if (await assign("Who drove?", { vehicle_id: id, from, to })) await refreshAll();
    };
    return [
      line(
        [
          stretch(from, to),
          small(`${span(seen)} observed, ${count(sum(Object.values(events)), "event")}`),
        ],
        assignable &&
          can("assign") &&
          action("Assign", give, "btn-primary.btn-sm", stretch(from, to)),
      ),
      undated.length > 0 && h("div.inset", unsettledList(undated, can)),
    ];
  };
  return card(
    { title: "Unassigned time", below: "It counts against nobody until it has a driver" },
    paged(signal, load, (items) =>
      items.length
        ? list(items.map(row))
        : empty("review", "All recorded time in this period has a driver"),
    ),
  );
}

/** @param {Context} context */
function camera({ signal, id }) {
  const load = async () => {
    const [item] = (await get("cameras", { vehicle_id: id, retired: [true, false] })).items;
    const { status, health } = item.agent ? await get(path("vehicles/{vehicle_id}/agent", id)) : {};
    return { item, status, health };
  };
  return card(
    "Camera",
    loaded(
      signal,
      load,
      ({ item, status, health }) => [
        line(small(cameraNote(item)), cameraBadge(item)),
        cameraAdvice(item) && h("p.mt-2.mb-0", cameraAdvice(item)),
        item.coverage != null && [
          h(
            "div.line.mt-3.mb-1",
            h("span.what", "Sees the driver"),
            h("strong", percent(item.coverage)),
          ),
          bar(item.coverage),
          hint("Of its last ten minutes on the move."),
        ],
        health && [
          h("h3", "Agent"),
          figures({
            State: words(status),
            Version: health.version,
            "Still to send": span(health.waiting_seconds),
            Speed: health.speed_known ? "Known" : "Unknown",
          }),
          health.problem && h("p.alert.alert-warning.mt-3.mb-0", health.problem),
          status === "ok" &&
            hint(h("a", { href: href("watch", null, { vehicle: id }) }, "Watch now")),
        ],
      ],
      SOMETIMES,
    ),
  );
}

/** @param {Context} context */
export default function vehicle(context) {
  const { signal, id, period, can, lastSeen } = context;

  const its = { ...period, vehicle_id: id };
  /** @param {Api.VehicleDistraction} scored */
  const summary = (scored) =>
    scored.score == null
      ? noScore(scored, lastSeen, "Nothing has been recorded in this vehicle yet")
      : scoreSummary(scored, periodName(scored), { Unassigned: span(scored.unassigned_seconds) });
  return loaded(
    signal,
    () => get(path("vehicles/{vehicle_id}", id)),
    (item) => {
      const badges = h("span");
      /** @param {Api.Vehicle} vehicle */
      const show = ({ retired, groups }) =>
        fill(
          badges,
          retired && badge("Retired"),
          groups?.map((group) => badge(group)),
        );
      const add = async () => {
        if (await assign("Add a shift or rental", { vehicle_id: id })) await refreshAll();
      };
      show(item);
      return [
        heading(id, {
          above: ["Vehicles", hrefCarrying("vehicles")],
          badges,
          tools: [
            link("Events", href("events", null, { ...period, vehicle: id })),
            can("publish") && link("Upload", href("upload", null, { vehicle: id })),
            periodPicker(period),
          ],
        }),
        underWay(signal, { vehicle_id: id }),
        recordingsOutside(signal, period, { vehicle_id: id }),
        card(
          null,
          loaded(
            signal,
            async () => ({
              ...(await get(path("vehicles/{vehicle_id}/distraction", id), period)),
              now: null,
            }),
            summary,
            SOMETIMES,
          ),
        ),
        columns(
          [
            whoDrove(context),
            unassigned(context),
            card(
              {
                title: "Shifts and rentals",
                tools: can("assign") && action("Add one", add, "btn-quiet.btn-sm"),
              },
              rentalTable(signal, () => its, {
                leaveOut: "Vehicle",
                nothing: () => empty("rentals", "No shifts or rentals in this period"),
              }),
            ),
            card("Recordings", recordingTable(signal, its)),
          ],
          [
            camera(context),
            card(
              "Settings",
              can("admin")
                ? loaded(
                    signal,
                    () => all("groups"),
                    (groups) => {
                      const element = settings(item, groups, show);
                      if (context.params.at === "settings")
                        setTimeout(() => element.scrollIntoView(), 200);
                      return element;
                    },
                  )
                : figures({ Seat: words(item.seat), Mirrored: item.mirrored ? "Yes" : "No" }),
            ),
          ],
        ),
      ];
    },
  );
}
