import { get, path, request, send } from "../api.js";
import { cabin } from "../charts.js";
import { fill, h } from "../dom.js";
import { TENTATIVE, when, words } from "../format.js";
import { badge, card, driverLink, empty, field, heading, loaded, severity } from "../parts.js";

const VERDICTS = { c: ["confirmed", "Confirm"], d: ["dismissed", "Dismiss"], o: ["coached", "Coached"] };

function evidence(signal, event) {
  const { still, clip } = event.evidence;
  if (!still) {
    return loaded(signal, () => get("zones/layout"), (layout) => {
      const diagram = cabin(layout);
      diagram.light(event.zone);
      return [diagram, h("p.text-body-secondary.mt-2.mb-0", "No picture is kept for this event.")];
    });
  }
  const load = async () => URL.createObjectURL(await (await request((clip ?? still).slice(1))).blob());
  return loaded(signal, load, (src) => {
    signal.addEventListener("abort", () => URL.revokeObjectURL(src));
    return clip ? h("video.screen", { src, controls: true, playsinline: true, "aria-label": "The driver around the event" })
      : h("img.screen", { src, alt: "The driver during the event" });
  });
}

export default function review({ signal, id, can }) {
  const skipped = new Set();
  const status = h("p", { role: "status" });
  let wanted = id, current = {}, busy = false;

  async function next() {
    if (wanted) return get(path`events/${wanted}`);
    return (await get(`events?review=pending&limit=${Math.min(1000, skipped.size + 1)}`)).items.find((event) => !skipped.has(event.id)) ?? null;
  }

  /** One at a time, so that a double press cannot judge an event unseen. */
  async function step(work, thenShow = null) {
    if (busy) return;
    busy = true;
    try {
      fill(status, await work());
      wanted = thenShow;
      await region.refresh();
    } catch (error) {
      fill(status, h("span.text-danger-emphasis", error.message));
    }
    busy = false;
  }

  function show(event) {
    current = {};
    if (!event) return card(null, empty("Nothing is waiting for review."));
    const url = path`events/${event.id}/review`;
    const note = h("input", { maxlength: 2000, value: event.review?.note });
    const undo = () => step(() => send("DELETE", url).then(() => "The review was undone."), event.id);
    const judge = (verdict) => () => step(async () => {
      await send("PUT", url, { status: verdict, note: note.value || null });
      return [`${words(event.type)} of ${event.driver_id ?? event.vehicle_id}: ${verdict}. `, h("button.btn.btn-sm.btn-outline-secondary", { onclick: undo }, "Undo")];
    });
    const choices = can("review") && event.counted ? Object.entries(VERDICTS).map(([key, [verdict, label]]) => [key, label, judge(verdict)]) : [];
    choices.push(["s", "Skip", () => step(() => { skipped.add(event.id); })]);
    current = Object.fromEntries(choices.map(([key, , run]) => [key, run]));
    return h("div.row.gx-3", h("div.col-lg-7", card("Evidence", evidence(signal, event))), h("div.col-lg-5", card(words(event.type),
      h("p", severity(event), event.basis === "provisional" && badge("Provisional", "warning"), event.withdrawn && badge("Withdrawn"),
        !event.counted && badge("Repeats another clip"), event.review && badge(`${words(event.review.status)} by ${event.review.by}`, "info")),
      h("p.lead", event.explanation),
      event.tentative && h("p.text-body-secondary", TENTATIVE),
      h("p", driverLink(event.driver_id), event.vehicle_id && ` in ${event.vehicle_id}`, `, ${when(event.started_at)}`, event.speed_known && `, at ${Math.round(event.speed_kmh)} km/h`,
        event.recording_id && [". ", h("a", { href: path`#/recordings/${event.recording_id}` }, "See the recording")]),
      choices.length > 1 && field("Note (optional)", note),
      h("div.d-flex.flex-wrap.gap-2.mt-3", choices.map(([key, label, onclick]) =>
        h(`button.btn.${key === "c" ? "btn-primary" : "btn-outline-primary"}`, { onclick, "aria-keyshortcuts": key }, label, " ", h("kbd", key.toUpperCase())))),
      h("p.small.text-body-secondary.mt-3.mb-0", "A dismissed event leaves the driver's score."))));
  }

  addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
    current[event.key.toLowerCase()]?.();
  }, { signal });
  const region = loaded(signal, next, show);
  return [heading("Review"), status, region];
}
