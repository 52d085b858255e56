import { href, note } from "../address.js";
import { get, messageOf, path, unlessFinal } from "../api.js";
import { walk } from "../card.js";
import { fill, h } from "../dom.js";
import { count, inWords } from "../format.js";
import { check, field, grid, select, zoneSelect } from "../forms.js";
import { idInput, vehicleLink } from "../names.js";
import { badge, card, empty, heading, hint, line, link, list, small } from "../parts.js";
import { driversOf, getRecordings, recordingResult } from "../records.js";
import { OFTEN, paged } from "../region.js";
import { addFiles, canSend, clearDrops, drops, enqueue } from "../sender.js";
import { when } from "../time.js";

/** @typedef {import("../sender.js").Drop} Drop */
/** @typedef {import("../card.js").Found} Found */

const STORED = "gazeway-upload-target";
const SHOWN = 20;
/** @type {Texts} */
const SOURCES = {
  demo: "A demo trip",
  live: "A live stream",
  table: "An observation table",
  agent: "From the vehicle's agent",
};
const FIRST_DRIVER = "driver-1"; // so that a fleet's very first clip needs no typing

/**
 * Whose the next clips are. It is kept in the address, and for the next visit.
 * @param {Context} context
 */
function targetForm({ id, params, can, lastSeen }) {
  const given =
    id || params.vehicle || params.driver
      ? { driver: id, ...params }
      : JSON.parse(sessionStorage.getItem(STORED) ?? "null");
  /** @type {Texts} */
  const start = given ?? (lastSeen === null ? { driver: FIRST_DRIVER } : {});
  const vehicle = idInput("vehicle", { name: "vehicle", value: start.vehicle }, can("read"));
  const driver = idInput("driver", { name: "driver", value: start.driver }, can("read"));
  /** @returns {Texts} */
  const read = () =>
    Object.fromEntries([...new FormData(element)].map(([name, text]) => [name, `${text}`.trim()]));
  let offered = start.driver === FIRST_DRIVER && !start.vehicle;
  const keep = () => {
    const values = read();
    vehicle.setCustomValidity(
      values.vehicle || values.driver
        ? ""
        : "Name the vehicle, the driver or both, and then drop the clips again.",
    );
    note(href("upload", null, values));
    sessionStorage.setItem(STORED, JSON.stringify(values));
  };
  /** @param {Event} event */
  const oninput = ({ target }) => {
    if (offered && target === vehicle) driver.value = "";
    offered &&= target !== vehicle && target !== driver;
    keep();
  };
  const element = h(
    "form",
    { onsubmit: (event) => event.preventDefault(), oninput },
    grid(
      field("Vehicle id", vehicle, "Its shifts and rentals say who drove."),
      field("Driver id", driver, "Optional. It stands for every clip that you drop."),
      field(
        "Driver's seat",
        select("seat", { "": "As the vehicle has it", left: "Left", right: "Right" }, start.seat),
      ),
      field(
        "Camera's time zone",
        zoneSelect("zone", start.zone ?? "", { "": "As the vehicle has it" }),
        "For clips with no GPS. Drop them again to correct it.",
      ),
    ),
    check("The video is a mirror image", "mirrored", !!start.mirrored),
  );
  keep();
  return Object.assign(element, { read });
}

/** @param {ReturnType<typeof targetForm>} target */
function dropZone(target) {
  const said = h("div", { role: "status" });
  /** @param {Found[] | Promise<Found[]>} finding */
  async function accept(finding) {
    if (!target.reportValidity()) return;
    const whose = target.read();
    const progress = h("span", { "aria-hidden": "true" }); // or each count would be read aloud
    fill(said, hint(["Reading the clips' times and GPS… ", progress]));
    try {
      const videos = await addFiles(await finding, whose, (read) =>
        fill(progress, `${count(read, "file", "files")} so far`),
      );
      fill(said, !videos && hint("There is no video in that."));
    } catch (error) {
      fill(said, h("p.alert.alert-warning.mt-3.mb-0", `Nothing was sent. ${messageOf(error)}`));
    }
  }
  /**
   * @param {string} label
   * @param {string} look
   * @param {Properties} more
   */
  const picker = (label, look, more) => {
    const onchange = () => {
      accept([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    };
    const input = h("input.visually-hidden", { type: "file", multiple: true, ...more, onchange });
    return h(`label.btn.${look}`, label, input);
  };
  /** @type {(over: boolean) => (event: DragEvent) => void} */
  const hover = (over) => (event) => {
    event.preventDefault();
    zone.classList.toggle("over", over);
  };
  /** @param {DragEvent} event */
  const ondrop = (event) => {
    hover(false)(event);
    const walks = [...(event.dataTransfer?.items ?? [])].map((item) => {
      const entry = item.webkitGetAsEntry();
      const file = item.getAsFile();
      return entry ? walk(entry) : /** @type {Found[]} */ (file ? [[file.name, file]] : []);
    });
    accept(Promise.all(walks).then((found) => found.flat()));
  };
  const zone = h(
    "div.drop",
    { ondragover: hover(true), ondragleave: hover(false), ondrop },
    empty(
      "upload",
      "Drop clips here, or a whole card",
      "Only the cabin camera's drives are sent, and none twice. Each is dated by its GPS, its clock or its name.",
    ),
    h(
      "div.tools.justify-content-center",
      picker("Choose clips", "btn-primary", {
        accept: "video/*,.mkv,.ts,.avi,.mts,.m2ts,.gps,.nmea,.nma,.gpx",
        "aria-label": "Drop clips here, or choose clips",
      }),
      picker("Choose a card or folder", "btn-quiet", { webkitdirectory: true }),
    ),
  );
  return [zone, said];
}

/**
 * The files of this tab that are not, or not yet, recordings.
 * @param {AbortSignal} signal
 * @param {boolean} mayRead
 * @param {() => void} onSent
 */
function outbox(signal, mayRead, onSent) {
  const element = h("div");
  const folded = h("details.mt-2");
  /** @type {(drop: Drop, ...end: Child[]) => Child} */
  const row = (drop, ...end) =>
    line(
      [
        h("strong", drop.name),
        small([drop.target.driver, drop.target.vehicle].filter(Boolean).join(" in ")),
      ],
      ...end,
    );
  /** @type {(drop: Drop, label: string) => Child} */
  const again = (drop, label) =>
    canSend(drop) &&
    h(
      "button.btn.btn-sm.btn-quiet",
      { "aria-label": `${label}: ${drop.name}`, onclick: () => enqueue(drop) },
      label,
    );
  const progress = h("progress", { "aria-label": "Progress of the clip" });
  /** @type {string | undefined} */
  let shown;

  function draw() {
    const {
      waiting = [],
      sending = [],
      sent = [],
      corrected = [],
      known = [],
      left = [],
      failed = [],
    } = Object.groupBy(drops, (drop) => drop.state);
    progress.value = sending[0]?.share ?? 0;
    const states = drops.map((drop) => drop.state).join();
    if (states === shown) return;
    if (shown != null && !sending.length) onSent();
    shown = states;
    const totals = Object.entries({
      sent,
      "still to send": [...sending, ...waiting],
      corrected,
      "there already": known,
      "left out": left,
      failed,
    }).filter(([, some]) => some.length);
    fill(
      element,
      drops.length > 0 &&
        card(
          {
            title: "From this tab",
            below: totals.map(([what, some]) => `${some.length} ${what}`).join(", "),
            tools: h("button.btn.btn-sm.btn-quiet", { onclick: clearDrops }, "Clear the list"),
          },
          list([
            ...sending.map((drop) => [row(drop, badge("Sending", "info")), progress]),
            ...waiting.slice(0, 5).map((drop) => row(drop, badge("Waiting"))),
            ...failed.map((drop) =>
              row(
                drop,
                h("span.text-danger-emphasis", `Failed: ${drop.why}`),
                again(drop, "Try again"),
              ),
            ),
          ]),
          left.length + known.length > 0 &&
            fill(
              folded,
              h("summary.mb-2", "The files that were not sent"),
              list([
                ...left.map((drop) =>
                  row(drop, small(`Left out: ${drop.why}`), again(drop, "Send anyway")),
                ),
                ...known.map((drop) =>
                  row(
                    drop,
                    small("There already"),
                    mayRead &&
                      link("Open it", href("recordings", drop.recording), "btn-quiet.btn-sm"),
                  ),
                ),
              ]),
            ),
        ),
    );
  }
  addEventListener("drops", draw, { signal });
  draw();
  return element;
}

/**
 * @param {AbortSignal} signal
 * @param {boolean} mayRead
 */
function received(signal, mayRead) {
  // A key that cannot read can still follow what it sent.
  const own = async () => {
    const ids = [...new Set(drops.flatMap((drop) => drop.recording ?? []))].slice(-SHOWN).reverse();
    const found = await Promise.all(
      ids.map((id) => get(path("recordings/{recording_id}", id)).catch(unlessFinal)),
    );
    return {
      items: found.flatMap((item) => (item ? { ...item, driver_name: item.driver_id ?? "" } : [])),
    };
  };
  /** @param {Named<Api.Recording>} item */
  const row = (item) =>
    line(
      [
        h("strong", item.file_name ?? SOURCES[item.source] ?? "A clip with no name"),
        small(
          driversOf(item),
          item.vehicle_id && [" in ", vehicleLink(item.vehicle_id)],
          ` · ${item.dated ? "" : "undated, received "}${when(item.started_at)}`,
        ),
        item.warnings.map((warning) => small(inWords(warning))),
      ],
      recordingResult(item),
      mayRead &&
        ["done", "failed"].includes(item.status) &&
        link(
          item.error ? "See why" : "See the result",
          href("recordings", item.id),
          "btn-quiet.btn-sm",
        ),
    );
  return paged(
    signal,
    (cursor) => (mayRead ? getRecordings({ order: "received", limit: SHOWN, cursor }) : own()),
    (items) => (items.length ? list(items.map(row)) : empty("live", "Nothing has arrived yet")),
    { every: OFTEN },
  );
}

/** @param {Context} context */
export default function uploads(context) {
  const { signal, can } = context;
  const target = targetForm(context);
  const arrivals = received(signal, can("read"));
  return [
    heading("Upload clips", { below: "From a cabin camera, one clip or a whole card at once" }),
    card(null, target, dropZone(target)),
    outbox(signal, can("read"), arrivals.refresh),
    card({ title: "Received", below: "Newest first" }, arrivals),
  ];
}
