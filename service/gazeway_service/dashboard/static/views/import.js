// Bookings and telematics from a file. What it would do is shown first, for exactly what is then sent.

import { query, send } from "../api.js";
import { fill, h } from "../dom.js";
import { count, span, words } from "../format.js";
import { action, field, form, grid, select, zoneSelect } from "../forms.js";
import { idInput } from "../names.js";
import { badge, card, figures, halves, heading, hint, small, table } from "../parts.js";
import { stretch } from "../time.js";

const MOST_VEHICLES = 50;
const dayOrder = () =>
  field(
    "Dates such as 5/4",
    select("day_first", { "": "As the file shows", true: "Day first", false: "Month first" }),
  );

function importer(kind, url, accept, fields, describe) {
  const result = h("div", { role: "status" });
  const element = form(
    `Preview the ${kind}`,
    [
      field(`File of ${kind}`, h("input", { type: "file", name: "file", accept, required: true })),
      grid(...fields),
    ],
    async ({ file, ...values }) => {
      const content = new Blob([await file.arrayBuffer()]),
        before = edits;
      const preview = await send("POST", url + query({ ...values, preview: true }), content);
      const store = async () => {
        fill(
          result,
          h("h3", "Imported"),
          describe(await send("POST", url + query(values), content)),
        );
      };
      if (edits === before)
        fill(
          result,
          h("h3", "Nothing is stored yet. The import would do this:"),
          describe(preview),
          h("div.mt-3", action(`Import the ${kind}`, store, "btn-primary")),
        );
    },
    { look: "btn-quiet" },
  );
  let edits = 0;
  element.addEventListener("input", () => {
    edits++;
    fill(result);
  });
  return [element, result];
}

function bookings({ created, corrected, removed, unchanged }) {
  return [
    figures({ New: created, Corrected: corrected, Removed: removed, Unchanged: unchanged }),
    removed > 0 &&
      hint(
        `${count(removed, "cancelled booking goes", "cancelled bookings go")}, and any driving in that time becomes unassigned.`,
      ),
  ];
}

function telematics({ used, left_out: left, vehicles }) {
  return [
    h("p", `${count(used, "row")} used, and ${left} left out.`),
    table(
      ["Vehicle", "Speed for", "Recordings", "Left out"],
      vehicles
        .slice(0, MOST_VEHICLES)
        .map((item) => [
          [
            h("span.long.me-2", item.vehicle_id),
            item.new_vehicle && badge("New vehicle", "warning"),
            item.first && small(stretch(item.first, item.last)),
          ],
          span(item.seconds),
          item.recordings,
          Object.entries(item.left_out).map(([why, rows]) => small(`${words(why)}: ${rows}`)),
        ]),
    ),
    vehicles.length > MOST_VEHICLES &&
      hint(`The first ${MOST_VEHICLES} of ${vehicles.length} vehicles.`),
  ];
}

export default function imports({ can }) {
  const zone = (usual) => field("Time zone", zoneSelect("timezone", "", { "": usual }));
  return [
    heading("Import", {
      above: ["Vehicles", "#/vehicles"],
      below: "Before or after the video: the scores follow either way",
    }),
    halves(
      card(
        {
          title: "Bookings",
          below:
            "A CSV with a driver, a vehicle, a start and an end. All rows are stored, or none.",
        },
        importer(
          "bookings",
          "assignments/import",
          ".csv,.tsv,.txt",
          [zone("The fleet's"), dayOrder()],
          bookings,
        ),
      ),
      card(
        {
          title: "Telematics",
          below: "A CSV with a vehicle, a time and a speed, or one vehicle's GPX or NMEA file.",
        },
        importer(
          "telematics",
          "telematics",
          ".csv,.tsv,.txt,.gpx,.nmea",
          [
            zone("Each vehicle's"),
            dayOrder(),
            field(
              "Unit of speed",
              select("unit", {
                "": "As the file says",
                kmh: "km/h",
                mph: "mph",
                mps: "m/s",
                knots: "knots",
              }),
            ),
            field(
              "Vehicle id, if the file names none",
              idInput("vehicle", { name: "vehicle_id" }, can("read")),
            ),
          ],
          telematics,
        ),
      ),
    ),
  ];
}
