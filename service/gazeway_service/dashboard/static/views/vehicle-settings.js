// The form on a vehicle's page.

import { hrefCarrying } from "../address.js";
import { path, send, withQuery } from "../api.js";
import { groupChoice } from "../choosing.js";
import { h } from "../dom.js";
import {
  action,
  check,
  field,
  form,
  grid,
  number,
  select,
  shownWhile,
  zoneSelect,
} from "../forms.js";
import { confirmed } from "../removal.js";
import { SEATS, saveClock } from "../rezoning.js";

const GPS_TIMES = {
  "": "Not known: each clip is judged",
  utc: "UTC, as it should be",
  local: "Local time",
};
const MOUNTS = {
  "": "Not known: it is learned",
  ahead: "Straight ahead",
  steering_column: "On the steering column",
  rear_mirror: "By the rear mirror",
  dash_center: "In the middle of the dash",
  a_pillar: "On the driver's pillar",
  own: "At these angles",
};

/**
 * @param {Api.Vehicle} vehicle
 * @param {Api.Group[]} known
 * @param {(vehicle: Api.Vehicle) => void} onSaved
 */
export function settings(vehicle, known, onSaved) {
  const groups = groupChoice("Groups", known, vehicle.groups);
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
      location.hash = hrefCarrying("vehicles");
  };
  return form(
    "Save the vehicle",
    [
      field(
        "Driver's seat",
        select("seat", SEATS, vehicle.seat),
        "A change corrects its earlier recordings too.",
      ),
      field("Where the camera sits", mount),
      angles,
      field(
        "Time zone of its clock",
        zoneSelect("time_zone", vehicle.time_zone, { "": "The fleet's" }),
      ),
      field(
        "The time in its camera's GPS",
        select("gps_time", GPS_TIMES, vehicle.gps_time ?? ""),
        "Some cameras write local time there. Set this if its clips' time is in doubt.",
      ),
      field(
        "Zones are told apart by",
        select(
          "backend",
          { onnx: "Gaze (the default)", forest: "A forest on face landmarks" },
          vehicle.backend,
        ),
      ),
      groups,
      check("The video is a mirror image", "mirrored", vehicle.mirrored),
      check("Retired", "retired", vehicle.retired),
    ],
    async ({
      camera: place,
      yaw,
      pitch,
      time_zone: zone,
      gps_time: gps,
      mirrored,
      retired,
      seat,
      backend,
    }) => {
      const where = place === "own" ? { yaw: +yaw, pitch: +pitch } : place || null;
      // A new place rescores, so one that has not changed is left out.
      const moved = JSON.stringify(where) !== JSON.stringify(vehicle.camera);
      const change = {
        // A seat that is sent no longer follows the fleet's, and overrules each recording's own.
        ...(seat !== vehicle.seat && { seat }),
        backend,
        ...(moved && { camera: where }),
        time_zone: zone || null,
        gps_time: gps || null,
        groups: groups.read(),
        mirrored: !!mirrored,
        retired: !!retired,
      };
      const foreseen = await send(
        "POST",
        path("vehicles/{vehicle_id}/preview", vehicle.id),
        change,
      );
      return saveClock(foreseen, async (moveClips) => {
        const saved = await send("PUT", withQuery(url, { move_clips: moveClips }), change);
        vehicle = saved;
        onSaved(saved);
        return saved;
      });
    },
    { beside: action("Delete", remove), draft: "Vehicle" },
  );
}
