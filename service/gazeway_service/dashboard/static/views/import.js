// Bookings and telematics from a file. What it would do is shown first, for exactly what is then sent.

import { ApiError, query, request } from "../api.js";
import { fill, h } from "../dom.js";
import { action, field, form, grid, select, zoneSelect } from "../forms.js";
import { clashes } from "../importing/clashes.js";
import { ask, columnChoices, UNITS } from "../importing/questions.js";
import { bookings, telematics } from "../importing/results.js";
import { idInput } from "../names.js";
import { card, halves, heading } from "../parts.js";
import { zone } from "../time.js";

/** @import { Answers, Column, Refusal } from "../importing/questions.js" */

/**
 * @template Result
 * @typedef {object} Kind
 * @property {string} name
 * @property {string} url
 * @property {string} accept
 * @property {Record<string, Column>} columns
 * @property {(result: Result) => {summary: Child, detail: Child}} describe
 */

/** @type {Kind<Api.Imported>} */
const BOOKINGS = {
  name: "bookings",
  url: "assignments/import",
  accept: ".csv,.tsv,.txt,.xlsx",
  columns: {
    driver_id: { label: "Driver", needed: true },
    vehicle_id: { label: "Vehicle", needed: true },
    from: { label: "Start", needed: true, timed: true },
    to: { label: "End", needed: true, timed: true },
    reference: { label: "Reference" },
    status: { label: "Status" },
    cancelled: { label: "Marked as cancelled" },
    timezone: { label: "Each row's time zone" },
  },
  describe: bookings,
};

/** @type {Kind<Api.Telematics>} */
const TELEMATICS = {
  name: "telematics",
  url: "telematics",
  accept: ".csv,.tsv,.txt,.xlsx,.gpx,.nmea",
  columns: {
    vehicle_id: { label: "Vehicle" },
    speed: { label: "Speed", needed: true },
    time: { label: "Time", needed: true, timed: true },
    course: { label: "Heading" },
    valid: { label: "Marked as valid" },
    latitude: { label: "Latitude" },
    longitude: { label: "Longitude" },
  },
  describe: telematics,
};

/**
 * Lists grow, but a column that is chosen again takes the place of its earlier choice.
 * @param {Answers} earlier
 * @param {Answers} more
 */
function joined(earlier, more) {
  const all = { ...earlier, ...more };
  /** @param {string} text */
  const columnOf = (text) => text.split(":")[0];
  for (const [name, added] of Object.entries(more)) {
    if (!Array.isArray(added)) continue;
    const replaced = name === "column" ? added.map(columnOf) : [];
    const kept = [earlier[name] ?? []].flat().filter((text) => !replaced.includes(columnOf(text)));
    all[name] = [...kept, ...added];
  }
  return all;
}

/**
 * @template {Pick<Refusal, "header" | "columns">} Result
 * @param {Kind<Result>} kind
 * @param {Child[]} fields
 * @param {boolean} mayRead
 */
function importer({ name, url, accept, columns, describe }, fields, mayRead) {
  const result = h("div.mt-3");
  /** @type {Answers} */
  let answers = {};
  let edits = 0;

  /**
   * @param {Blob} content
   * @param {Texts} values
   * @param {boolean} preview
   */
  async function run(content, values, preview) {
    const before = ++edits;
    /** @param {Answers} more */
    const answer = (more) => {
      answers = joined(answers, more);
      return run(content, values, true);
    };
    // The zone that this page shows is the one meant, even while the fleet has not yet set it.
    const given = query({ ...answers, ...filled(values), default_timezone: zone, preview });
    let shown;
    try {
      /** @type {Result} */
      const found = await (await request(url + given, { method: "POST", body: content })).json();
      const { summary, detail } = describe(found);
      const title = preview ? "Nothing is stored yet. The import would do this:" : "Imported";
      const store = () => run(content, values, false);
      shown = [
        h("h3", { role: "status" }, title),
        summary,
        preview && h("div.mt-3", action(`Import the ${name}`, store, "btn-primary")),
        h("div.mt-3", detail),
        preview && columnChoices(columns, found, answer),
      ];
    } catch (error) {
      if (!(error instanceof ApiError && error.final)) throw error;
      const refusal = /** @type {Refusal} */ (error.problem);
      const asked = refusal.clashes
        ? await clashes(refusal.clashes, answer, mayRead)
        : ask(refusal, answer);
      shown = [asked ?? reason(refusal), columnChoices(columns, refusal, answer)];
    }
    if (edits === before) fill(result, shown);
  }

  const file = h("input", { type: "file", accept, required: true });
  file.addEventListener("change", () => {
    answers = {};
  });
  const element = form(
    `Preview the ${name}`,
    [field(`File of ${name}`, file), grid(...fields)],
    async (values) => {
      const [chosen] = file.files ?? [];
      await run(new Blob([await chosen.arrayBuffer()]), values, true);
    },
    { look: "btn-quiet" },
  );
  element.addEventListener("input", () => {
    edits++;
    fill(result);
  });
  return [element, result];
}

/** @param {Texts} values */
function filled(values) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value));
}

/**
 * In the page's own terms, where the API's advice is to add to the query.
 * @param {Refusal} refusal
 */
function reason({ detail = "The server refused the file.", question, header }) {
  if (question === "columns" && header?.length) return null;
  const text = detail
    .replace(/add `\?day_first=.*/, "choose it under “Dates such as 5/4”.")
    .replace(/(add one, or|add) `\?vehicle_id=`/, "fill in “Vehicle id”")
    .replace(/ Say which is which .*/, "");
  return h("p.long.text-danger-emphasis", { role: "alert" }, text.replaceAll("`", ""));
}

/** @param {Context} context */
export default function imports({ can }) {
  const mayRead = can("read");
  // A key that cannot read does not know the fleet's zone.
  const fleets = mayRead ? `fleet's (${zone})` : `fleet's, or else ${zone}`;
  /** @param {string} usual */
  const times = (usual) => [
    field("Time zone", zoneSelect("timezone", "", { "": usual })),
    field(
      "Dates such as 5/4",
      select("day_first", { "": "As the file shows", true: "Day first", false: "Month first" }),
    ),
  ];
  const speeds = [
    ...times(`Vehicle's or ${fleets}`),
    field("Unit of speed", select("unit", { "": "As the file says", ...UNITS })),
    field(
      "Vehicle id, if the file names none",
      idInput("vehicle", { name: "vehicle_id" }, mayRead),
    ),
  ];
  return [
    heading("Import", {
      above: ["Vehicles", "#/vehicles"],
      below: "Before or after the video: the scores follow either way",
    }),
    halves(
      card(
        {
          title: "Bookings",
          below: "A CSV or workbook with a driver, a vehicle, a start and an end.",
        },
        importer(BOOKINGS, times(`The ${fleets}`), mayRead),
      ),
      card(
        {
          title: "Telematics",
          below:
            "A CSV or workbook with a vehicle, a time and a speed, or one vehicle's GPX or NMEA.",
        },
        importer(TELEMATICS, speeds, mayRead),
      ),
    ),
  ];
}
