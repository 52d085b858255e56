import { changed, href, note } from "../address.js";
import { all, get, path, send } from "../api.js";
import { cabin } from "../charts/cabin.js";
import { timeline, withPlacesOf } from "../charts/timeline.js";
import { h } from "../dom.js";
import { TENTATIVE, eventList } from "../events.js";
import { clock, inWords, percent, span, words } from "../format.js";
import { HOLDINGS, action, confirmed, losses } from "../forms.js";
import { driverLink, named, oneNamed, vehicleLink, whoAndWhere } from "../names.js";
import { badge, card, empty, halves, heading, hint, link, table } from "../parts.js";
import { whyNoScore, workOn } from "../records.js";
import { OFTEN, loaded, refreshAll } from "../region.js";
import { scoreSummary } from "../scores.js";
import { localVideos } from "../sender.js";
import { stretch, when } from "../time.js";

const MOST_EVENTS = 200;

function glanceFigures({
  zones,
  percent_road_center: centre,
  mirror_checks_per_minute: mirrors,
  perclos,
}) {
  const rows = Object.entries(zones).sort(([, a], [, b]) => b.total_seconds - a.total_seconds);
  return rows.length
    ? [
        h(
          "p",
          `Road centre ${centre}% of the time. Mirror checks: ${mirrors} a minute. Lids shut: ${percent(perclos)}.`,
        ),
        table(
          ["Zone", "Glances", "Mean", "Total*", "Over 2 s"],
          rows.map(([zone, figure]) => [
            words(zone),
            figure.count,
            `${figure.mean_seconds.toFixed(1)} s`,
            span(figure.total_seconds),
            percent(figure.share_over_2s),
          ]),
        ),
      ]
    : empty("eye", "No glances while the car moved");
}

function results({ signal, params }, recording, [reported, events, map, measured, yawns]) {
  const diagram = cabin(map, recording.seat),
    source = localVideos.get(recording.id),
    glances = withPlacesOf(events, reported);
  const video =
    source &&
    h("video.screen", { src: source, controls: true, playsinline: true, "aria-label": "The clip" });
  const show = (t) => diagram.light(line.showTime(t));
  const seek = (t) => {
    if (video) video.currentTime = t;
    show(t);
  };
  const kinds = Object.fromEntries(map.zones.map((zone) => [zone.name, zone.kind]));
  const line = timeline({
    duration: recording.duration,
    glances,
    events,
    kinds,
    onSeek: seek,
    signal,
  });
  seek(Math.min(recording.duration, Math.max(0, +params.t || 0)));
  if (video) {
    const follow = () => {
      show(video.currentTime);
      if (!video.paused) requestAnimationFrame(follow);
    };
    Object.assign(video, {
      onplay: follow,
      onseeked: follow,
      onerror: () => video.replaceWith(empty("live", "This browser cannot play the clip")),
    });
  }
  const jump = ({ start }) =>
    h(
      "button.btn.btn-sm.btn-quiet",
      {
        onclick: () => {
          seek(start);
          note(changed({ t: start }));
        },
      },
      clock(start),
    );
  const merged = new Set(
    glances
      .filter((glance) => glance.countedAs)
      .map(
        ({ zone, countedAs }) =>
          `${words(zone)} counts as ${words(countedAs).toLowerCase()} in your zone set. `,
      ),
  );
  const listed = card(
    "Events",
    events.length
      ? eventList(events.slice(0, MOST_EVENTS), { who: false, after: jump })
      : empty("review", "No events"),
    events.length > MOST_EVENTS && hint(`The first ${MOST_EVENTS} of ${events.length}.`),
    events.some((event) => event.tentative) && hint(TENTATIVE),
  );
  const where = card("Where the gaze rested", diagram, hint("Stronger squares had more time."));
  const counts = card(
    "Glance figures",
    glanceFigures(measured),
    merged.size > 0 && hint([...merged]),
    yawns.length > 0 &&
      h("div.tools.mt-3", `Yawns: ${yawns.length}.`, yawns.slice(0, 20).map(jump)),
  );
  return [
    video && halves(card("Video", video), where),
    card("Timeline", line),
    video ? halves(listed, counts) : halves([listed, counts], where),
  ];
}

function drivers(item, stints) {
  if (item.driver_id) return whoAndWhere(item);
  const stint = (turn, n) => [
    n > 0 && ", ",
    driverLink(turn),
    stints.length > 1 && ` ${clock(turn.start)} to ${clock(turn.end)}`,
  ];
  return item.vehicle_id
    ? ["In ", vehicleLink(item.vehicle_id), ": ", stints.map(stint)]
    : "Unassigned";
}

export default function recording(context) {
  const { signal, id, can } = context,
    base = path`recordings/${id}`;

  function details(item) {
    const retry =
      can("admin") &&
      item.video_kept &&
      action("Analyse again", () => send("POST", `${base}/retry`).then(refreshAll));
    if (item.status === "failed")
      return card(null, empty("blind", "This recording failed", item.error, retry));
    if (item.status === "live")
      return card(
        null,
        empty(
          "live",
          "This stream is live",
          link(
            "Watch it",
            href("watch", item.driver_id, item.driver_id ? {} : { vehicle: item.vehicle_id }),
          ),
        ),
      );
    if (item.status !== "done")
      return card(workOn(item), h("progress", { value: item.progress, "aria-label": "Progress" }));
    const load = () =>
      Promise.all([
        all(`${base}/glances`, { limit: 10_000 }),
        all(`${base}/events`),
        get(`${base}/gaze-map`),
        get(`${base}/figures`),
        all(`${base}/yawns`),
      ]);
    const period = stretch(item.started_at, Date.parse(item.started_at) + 1000 * item.duration);
    return [
      item.rescoring &&
        h(
          "p.alert.alert-info.working",
          "This recording is being scored again, so these figures will change.",
        ),
      card(
        null,
        scoreSummary(
          item,
          { Length: span(item.duration), Calibration: words(item.calibration) },
          period,
        ),
        whyNoScore(item) && hint(whyNoScore(item)),
      ),
      item.duration > 0 && loaded(signal, load, (parts) => results(context, item, parts)),
    ];
  }

  async function remove(item) {
    const text = [
      "This cannot be undone. It deletes:",
      losses(await get(`${base}/holdings`), HOLDINGS),
    ];
    if (
      await confirmed(`Delete the recording of ${when(item.started_at)}?`, "Delete", text, () =>
        send("DELETE", base),
      )
    )
      location.hash = item.driver_id ? href("drivers", item.driver_id) : "#/";
  }

  return loaded(
    signal,
    () => Promise.all([oneNamed(base), all(`${base}/stints`).then(named)]),
    ([item, stints]) => [
      heading(`Recording of ${when(item.started_at)}`, {
        badges: item.source === "demo" && badge("Synthetic", "info"),
        below: [drivers(item, stints), item.file_name && ` · ${item.file_name}`],
        tools: can("admin") && action("Delete", () => remove(item)),
      }),
      item.warnings.map((warning) => h("p.alert.alert-warning", inWords(warning))),
      details(item),
    ],
    OFTEN,
  );
}
