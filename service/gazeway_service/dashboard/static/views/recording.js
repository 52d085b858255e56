import { all, get, path, send } from "../api.js";
import { cabin, timeline } from "../charts.js";
import { h } from "../dom.js";
import { TENTATIVE, clock, percent, range, span, when, words } from "../format.js";
import { action, badge, card, driverLink, empty, figures, heading, list, loaded, severity, table } from "../parts.js";

/** Clips dropped in this tab, by recording. The server keeps no video. */
export const localVideos = new Map();

function glanceFigures({ zones, percent_road_center: centre, mirror_checks_per_minute: mirrors, perclos }) {
  const rows = Object.entries(zones).sort(([, a], [, b]) => b.total_seconds - a.total_seconds);
  return rows.length ? [
    h("p", `Road centre ${centre}% of the time. Mirror checks: ${mirrors} a minute. Lids shut: ${percent(perclos)}.`),
    table(["Zone", "Glances", "Mean", "Total*", "Over 2 s"], rows.map(([zone, figure]) =>
      [words(zone), figure.count, `${figure.mean_seconds.toFixed(1)} s`, span(figure.total_seconds), percent(figure.share_over_2s)])),
  ] : empty("No glances while the car moved.");
}

function results(recording, glances, events, map, measured, yawns) {
  const diagram = cabin(map, recording.seat);
  const source = localVideos.get(recording.id);
  const video = source && h("video.screen", { src: source, controls: true, playsinline: true, "aria-label": "The clip" });
  const show = (t) => diagram.light(line.showTime(t));
  const onSeek = (t) => { if (video) video.currentTime = t; show(t); };
  const kinds = Object.fromEntries(map.zones.map((zone) => [zone.name, zone.kind]));
  const line = timeline({ duration: recording.duration, glances, events, kinds, onSeek });
  const half = (content) => h("div.col-lg-6", content);
  show(0);
  if (video) {
    const follow = () => { show(video.currentTime); if (!video.paused) requestAnimationFrame(follow); };
    Object.assign(video, { onplay: follow, onseeked: follow, onerror: () => video.replaceWith(empty("This browser cannot play the clip.")) });
  }
  const jump = (event) => h("button.btn.btn-sm.btn-outline-secondary.me-2", { onclick: () => onSeek(event.start) }, clock(event.start));
  const eventList = card("Events", events.length ? list(events.slice(0, 200).map((event) => [
    jump(event), severity(event), h("a.me-2", { href: path`#/review/${event.id}` }, words(event.type)), event.review && badge(words(event.review.status)),
    h("div.small.text-body-secondary", event.explanation),
  ])) : empty("No events."), events.length > 200 && empty(`The first 200 of ${events.length}.`),
  events.some((event) => event.tentative) && empty(TENTATIVE));
  const where = card("Where the gaze rested", diagram, h("p.small.text-body-secondary.mt-2.mb-0", "Darker squares had more time."));
  const counts = card("Glance figures", glanceFigures(measured),
    yawns.length > 0 && h("p.mt-3.mb-0", `Yawns: ${yawns.length}. `, yawns.slice(0, 20).map(jump)));
  return [
    video && h("div.row.gx-3", half(card("Video", video)), half(where)),
    card("Timeline", line),
    h("div.row.gx-3", half(video ? eventList : [where, eventList]), half(counts)),
  ];
}

function drivers({ driver_id: id, vehicle_id: vehicle }, stints) {
  if (id) return ["Driver ", driverLink(id), vehicle && ` in ${vehicle}`];
  const stint = ({ driver_id: driver, start, end }, n) => [n > 0 && ", ", driverLink(driver), stints.length > 1 && ` ${clock(start)} to ${clock(end)}`];
  return [`In ${vehicle}: `, stints.map(stint)];
}

export default function recording({ signal, id, can }) {
  const base = path`recordings/${id}`;

  function details(item) {
    const retry = can("admin") && item.video_kept && action("Analyse again", () => send("POST", `${base}/retry`));
    if (item.status === "failed") return [h("p.alert.alert-danger", item.error), retry];
    if (item.status === "live") return card(null, "This stream is live. ", item.driver_id && h("a", { href: path`#/watch/${item.driver_id}` }, "Watch it"));
    if (item.status !== "done") return card(words(item.status), h("progress.w-100", { value: item.progress, "aria-label": "Progress" }));
    const load = () => Promise.all([all(`${base}/glances`, 10000), all(`${base}/events`), get(`${base}/gaze-map`), get(`${base}/figures`), all(`${base}/yawns`)]);
    return [
      card(null, figures({ "Distraction score": item.score, "Likely range": range(item.score_interval), Length: span(item.duration), Coverage: percent(item.coverage), Calibration: words(item.calibration) })),
      loaded(signal, load, (parts) => results(item, ...parts)),
    ];
  }

  async function remove(item) {
    if (!confirm("Delete this recording and withdraw its events?")) return;
    await send("DELETE", base);
    location.hash = item.driver_id ? path`#/drivers/${item.driver_id}` : "#/";
  }

  return loaded(signal, () => Promise.all([get(base), all(`${base}/stints`)]), ([item, stints]) => [
    heading(`Recording of ${when(item.started_at)}`, item.source === "demo" && badge("Synthetic", "info"),
      can("admin") && action("Delete", () => remove(item), "btn-outline-secondary")),
    h("p", drivers(item, stints)),
    item.warnings.map((warning) => h("p.alert.alert-warning", warning)),
    details(item),
  ], 2000);
}
