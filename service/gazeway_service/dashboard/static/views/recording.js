import { changed, href, note, reopen } from "../address.js";
import { alarmGrounds, alarmVerdict, loadGrounds } from "../alarms.js";
import { all, get, path, send } from "../api.js";
import { cabin } from "../charts/cabin.js";
import { timeline, withPlacesOf } from "../charts/timeline.js";
import { correctRecording } from "../correcting.js";
import { h } from "../dom.js";
import { eventList, TENTATIVE } from "../events.js";
import { clock, inWords, percent, span, words } from "../format.js";
import { action } from "../forms.js";
import { addMissed } from "../missed.js";
import { driverLink, named, oneNamed, vehicleLink, whoAndWhere } from "../names.js";
import { badge, card, empty, halves, heading, hint, link, table } from "../parts.js";
import { endOf, startOf, whyNoScore, workOn } from "../records.js";
import { loaded, OFTEN, refreshAll } from "../region.js";
import { confirmed, HOLDINGS, losses } from "../removal.js";
import { scoreSummary } from "../scores.js";
import { localVideos } from "../sender.js";
import { stretch, when } from "../time.js";
import { marks, rivalsOf, settling } from "../unsettled.js";

const MOST_EVENTS = 200;

/** @param {Api.Figures} figures */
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
          `Road centre ${centre}% of the time. Mirror checks: ${mirrors} a minute. `,
          `Lids shut: ${percent(perclos)}.`,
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

/** @param {string} id */
function loadResults(id) {
  return Promise.all([
    all(path("recordings/{recording_id}/glances", id), { limit: 10_000 }),
    all(path("recordings/{recording_id}/events", id)),
    get(path("recordings/{recording_id}/gaze-map", id)),
    get(path("recordings/{recording_id}/figures", id)),
    all(path("recordings/{recording_id}/yawns", id)),
  ]);
}

/**
 * @param {Context} context
 * @param {Api.Recording} recording
 * @param {Awaited<ReturnType<typeof loadResults>>} parts
 */
function results({ signal, params, can }, recording, [reported, events, map, measured, yawns]) {
  const duration = recording.duration ?? 0;
  const diagram = cabin(map, recording.seat);
  const source = localVideos.get(recording.id);
  const glances = withPlacesOf(events, reported);
  const video =
    source &&
    h("video.screen", { src: source, controls: true, playsinline: true, "aria-label": "The clip" });
  let now = 0;
  /** @param {number} t */
  const show = (t) => {
    now = t;
    diagram.light(line.showTime(t));
  };
  /** @param {number} t */
  const seek = (t) => {
    if (video) video.currentTime = t;
    show(t);
  };
  const kinds = Object.fromEntries(map.zones.map((zone) => [zone.name, zone.kind]));
  const line = timeline({
    duration,
    glances,
    events,
    kinds,
    onSeek: seek,
    signal,
  });
  seek(Math.min(duration, Math.max(0, +params.t || 0)));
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
  /** @param {{start: number}} moment */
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
  const add = async () => {
    if (!(await addMissed(recording, now))) return;
    note(changed({ t: now }));
    reopen();
  };
  const listed = card(
    {
      title: "Events",
      tools: can("review") && action("Add a missed event", add, "btn-quiet.btn-sm"),
    },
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

/**
 * @param {Named<Api.Recording>} item
 * @param {Named<Api.Stint>[]} stints
 */
function drivers(item, stints) {
  if (item.driver_id) return whoAndWhere(item);
  /**
   * @param {Named<Api.Stint>} turn
   * @param {number} n
   */
  const stint = (turn, n) => [
    n > 0 && ", ",
    driverLink(turn),
    stints.length > 1 && ` ${clock(turn.start)} to ${clock(turn.end)}`,
  ];
  return item.vehicle_id
    ? ["In ", vehicleLink(item.vehicle_id), ": ", stints.map(stint)]
    : "Unassigned";
}

/** @param {Context} context */
export default function recording(context) {
  const { signal, id, can } = context;

  /** @param {Api.Recording} item */
  function details(item) {
    const retry =
      can("admin") &&
      item.video_kept &&
      action("Analyse again", () =>
        send("POST", path("recordings/{recording_id}/retry", id)).then(refreshAll),
      );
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
      return card(
        workOn(item) || null,
        h("progress", { value: item.progress, "aria-label": "Progress" }),
      );

    const period = stretch(startOf(item), endOf(item));
    return [
      item.rescoring &&
        h(
          "p.alert.alert-info.working",
          "This recording is being scored again, so these figures will change.",
        ),
      card(
        null,
        scoreSummary(item, period, {
          Length: span(item.duration),
          Calibration: words(item.calibration),
        }),
        whyNoScore(item) && hint(whyNoScore(item)),
      ),
      !!item.duration &&
        loaded(
          signal,
          () => loadResults(id),
          (parts) => results(context, item, parts),
        ),
    ];
  }

  /** @param {Api.Recording} item */
  async function remove(item) {
    const text = [
      "This cannot be undone. It deletes:",
      losses(await get(path("recordings/{recording_id}/holdings", id)), HOLDINGS),
    ];
    if (
      await confirmed(`Delete the recording of ${when(item.started_at)}?`, "Delete", text, () =>
        send("DELETE", path("recordings/{recording_id}", id)),
      )
    )
      location.hash = item.driver_id ? href("drivers", item.driver_id) : "#/";
  }

  async function load() {
    const [item, stints] = await Promise.all([
      get(path("recordings/{recording_id}", id)).then(oneNamed),
      all(path("recordings/{recording_id}/stints", id)).then(named),
    ]);
    const [rivals, grounds] = await Promise.all([rivalsOf(item, stints), loadGrounds(item, can)]);
    return { item, stints, rivals, grounds };
  }

  return loaded(
    signal,
    load,
    ({ item, stints, rivals, grounds }) => [
      heading(`Recording of ${when(item.started_at)}`, {
        badges: [item.source === "demo" && badge("Synthetic", "info"), marks(item)],
        below: [drivers(item, stints), item.file_name && ` · ${item.file_name}`],
        tools: can("admin") && [
          item.status !== "live" && action("Correct", () => correctRecording(id)),
          action("Delete", () => remove(item)),
        ],
      }),
      item.warnings.map((warning) => h("p.alert.alert-warning", inWords(warning))),
      settling(item, rivals, can),
      item.alarm &&
        card(
          {
            title: `The camera's alarm: ${words(item.alarm.type)}`,
            tools: alarmVerdict(item.alarm),
          },
          alarmGrounds(item.alarm, grounds),
        ),
      details(item),
    ],
    OFTEN,
  );
}
