import { href } from "../address.js";
import { all, get, path, send } from "../api.js";
import { assign } from "../assigning.js";
import { cameraAdvice, cameraBadge, cameraNote } from "../cameras.js";
import { rota } from "../charts/rota.js";
import { fill, h } from "../dom.js";
import { periodPicker, underWay } from "../filters.js";
import { commas, count, percent, span, sum, words } from "../format.js";
import {
  action,
  check,
  confirmed,
  field,
  form,
  grid,
  number,
  select,
  shownWhile,
  zoneSelect,
} from "../forms.js";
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
import { endOf, recordingTable, rentalTable, startOf } from "../records.js";
import { loaded, paged, refreshAll, SELDOM, SOMETIMES } from "../region.js";
import { noScore, scoreSummary } from "../scores.js";
import { lengthOf, periodName, plusDays, stretch } from "../time.js";

const MOST_DAYS = 14;
const MOST_RECORDINGS = 100;
const MOST_EVENTS = 300; // on the timeline
const MOUNTS = {
  "": "Not known: it is learned",
  ahead: "Straight ahead",
  steering_column: "On the steering column",
  rear_mirror: "By the rear mirror",
  dash_center: "In the middle of the dash",
  a_pillar: "On the driver's pillar",
  own: "At these angles",
};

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
  /** @param {Api.Scored} gap */
  const row = ({ from, to, observed_seconds: seen, events }) =>
    line(
      [
        stretch(from, to),
        small(`${span(seen)} observed, ${count(sum(Object.values(events)), "event")}`),
      ],
      can("assign") &&
        action(
          "Assign",
          async () => {
            if (await assign("Who drove?", { vehicle_id: id, from, to })) await refreshAll();
          },
          "btn-primary.btn-sm",
          stretch(from, to),
        ),
    );
  return card(
    { title: "Unassigned time", below: "It counts against nobody until it has a driver" },
    paged(
      signal,
      (cursor) =>
        get(path("vehicles/{vehicle_id}/unassigned", id), { ...period, limit: 5, cursor }),
      (items) =>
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

/**
 * @param {Api.Vehicle} vehicle
 * @param {(vehicle: Api.Vehicle) => void} onSaved
 */
function settings(vehicle, onSaved) {
  const mount = select("camera", MOUNTS, vehicle.camera ? "own" : "");
  const url = path("vehicles/{vehicle_id}", vehicle.id);
  const angles = h(
    "fieldset",
    grid(
      field(
        "Degrees right of the road",
        number("yaw", vehicle.camera?.yaw, { min: -50, max: 50, required: true }),
      ),
      field(
        "Degrees above it",
        number("pitch", vehicle.camera?.pitch, { min: -35, max: 35, required: true }),
      ),
    ),
  );
  shownWhile(angles, mount, "own");
  const remove = async () => {
    const text =
      "Its settings and telematics go. " +
      "A vehicle with recordings, rentals or keys cannot be deleted: retire it instead.";
    if (await confirmed(`Delete ${vehicle.id}?`, "Delete", text, () => send("DELETE", url)))
      location.hash = "#/vehicles";
  };
  return form(
    "Save the vehicle",
    [
      field("Driver's seat", select("seat", { left: "Left", right: "Right" }, vehicle.seat)),
      field("Where the camera sits", mount),
      angles,
      field(
        "Time zone of its clock",
        zoneSelect("time_zone", vehicle.time_zone, { "": "The fleet's" }),
      ),
      field(
        "Zones are told apart by",
        select(
          "backend",
          { onnx: "Gaze (the default)", forest: "A forest on face landmarks" },
          vehicle.backend,
        ),
      ),
      field(
        "Groups",
        h("input", { name: "groups", value: vehicle.groups?.join(", ") }),
        "Their ids, with commas between.",
      ),
      check("The video is a mirror image", "mirrored", vehicle.mirrored),
      check("Retired", "retired", vehicle.retired),
    ],
    async ({ camera: place, yaw, pitch, time_zone: zone, groups, mirrored, retired, ...rest }) => {
      const where = place === "own" ? { yaw: +yaw, pitch: +pitch } : place || null;
      // A new place rescores, so one that has not changed is left out.
      const moved = JSON.stringify(where) !== JSON.stringify(vehicle.camera);
      vehicle = await send("PUT", url, {
        ...rest,
        ...(moved && { camera: where }),
        time_zone: zone || null,
        groups: commas(groups),
        mirrored: !!mirrored,
        retired: !!retired,
      });
      onSaved(vehicle);
      return "Saved.";
    },
    { beside: action("Delete", remove) },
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
          above: ["Vehicles", "#/vehicles"],
          badges,
          tools: [
            link("Events", href("events", null, { ...period, vehicle: id })),
            can("publish") && link("Upload", href("upload", null, { vehicle: id })),
            periodPicker(period),
          ],
        }),
        underWay(signal, { vehicle_id: id }),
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
                ? settings(item, show)
                : figures({ Seat: words(item.seat), Mirrored: item.mirrored ? "Yes" : "No" }),
            ),
          ],
        ),
      ];
    },
  );
}
