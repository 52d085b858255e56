import { get, path, query } from "../api.js";
import { dailyScores } from "../charts.js";
import { h } from "../dom.js";
import { FLAGS, percent, range, span, when, words } from "../format.js";
import { badge, bar, card, columns, empty, figures, heading, list, loaded, paging, scoreAndRange, table } from "../parts.js";

const DAYS = 14;

function summary({ score, score_interval: interval, coverage, observed_seconds: observed, provisional_seconds: provisional, events, tentative_events: tentative, now, driver_id: id }) {
  const count = Object.values(events).reduce((sum, n) => sum + n, 0);
  return [
    figures({ "Distraction score": score, "Likely range": range(interval), Observed: span(observed), Coverage: percent(coverage), Events: count }),
    score == null && h("p.mt-2.mb-0", "This driver has not been seen driving yet."),
    provisional > 0 && h("p.mt-2.mb-0", badge("Provisional", "warning"), `${span(provisional)} of this is from before the road centre was known.`),
    tentative > 0 && h("p.mt-2.mb-0", h("span.badge.tentative.me-1", "Tentative"),
      `${tentative} more ${tentative > 1 ? "events wait" : "event waits"} for the road centre to be known, outside this score.`),
    now && h("p.mt-2.mb-0", badge("Live", "success"), h("a", { href: path`#/watch/${id}` }, "Watch now")),
  ];
}

function factors({ factors: all }) {
  const some = all.filter((factor) => factor.points);
  return some.length ? list(some.map(({ name, points }) =>
    h("div.d-flex.align-items-center.gap-2", h("span.me-auto", words(name)), bar(points / 100), h("strong", points))))
    : empty("Nothing adds to the score.");
}

function calibration(profiles) {
  const newest = [...Map.groupBy(profiles, (p) => `${p.vehicle_id} ${p.estimator}`).values()].map(([first]) => first);
  return newest.length ? list(newest.map((profile) => [
    badge(words(profile.calibration), "success"), profile.vehicle_id ?? "No vehicle given",
    h("div.small.text-body-secondary", `Version ${profile.version}, ${when(profile.updated_at)}`,
      profile.quality?.redo.length > 0 && `. Redo: ${profile.quality.redo.map(words).join(", ")}`),
  ])) : empty("Provisional. It is learned after a minute of driving.");
}

export default function driver({ signal, id, can }) {
  const base = path`drivers/${id}`;
  const distraction = async () => { const found = await get(`${base}/distraction`); return { ...found, now: !!found.now }; };
  const series = async () => {
    const from = new Date((await get(base)).last_seen ?? Date.now());
    from.setDate(from.getDate() - DAYS + 1);
    from.setHours(0, 0, 0, 0);
    const tz = Intl.DateTimeFormat().resolvedOptions().timeZone;
    return (await get(`${base}/series${query({ from: from.toISOString(), tz })}`)).items;
  };

  function recordings() {
    const pages = paging(() => region);
    const load = () => get(`${base}/recordings${query({ limit: 15, cursor: pages.cursor })}`);
    const region = loaded(signal, load, ({ items, next }) => items.length ? [
      table(["Start", "Length", "Score", "Coverage*", "State"], items.map((item) => [
        h("a", { href: path`#/recordings/${item.id}` }, when(item.started_at)), span(item.duration), scoreAndRange(item), percent(item.coverage),
        [words(item.status === "done" ? item.calibration : item.status), " ", item.triggered && badge("Triggered")],
      ])),
      pages.buttons(next),
    ] : empty("No recordings yet."), 5000);
    return region;
  }

  return loaded(signal, () => get(base), (who) => [
    heading(who.name ?? id, who.synthetic && badge("Synthetic", "info"), who.flags.map((flag) => badge(FLAGS[flag], "warning"))),
    card(null, loaded(signal, distraction, summary, 2000)),
    columns([
      card("Score by day", loaded(signal, series, (days) => days.some((day) => day.score != null) ? dailyScores(days) : empty("No driving yet."), 15000)),
      card("Recordings", recordings()),
    ], [
      card("What makes the score", loaded(signal, distraction, factors, 5000)),
      card("Calibration", loaded(signal, async () => (await get(`${base}/profiles`)).items, calibration, 15000),
        can("calibrate") && !who.synthetic && h("a.btn.btn-outline-primary.mt-3", { href: path`#/calibrate/${id}` }, "Calibrate")),
    ]),
  ]);
}
