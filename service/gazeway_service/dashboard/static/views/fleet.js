import { get, path, query, send } from "../api.js";
import { h } from "../dom.js";
import { FLAGS, NONE, percent, when, words } from "../format.js";
import { action, badge, bar, card, columns, driverLink, empty, heading, list, loaded, paging, scoreAndRange, severity, table } from "../parts.js";

function welcome(can, refresh) {
  const offer = (title, text, control) => h("div.col-md-4", card(title, h("p", text), control));
  if (!can("admin")) return card(null, empty("This fleet has no drivers yet."));
  return [h("p.lead", "There are no drivers yet. Start with any of these."), h("div.row.gx-3",
    offer("Drop a clip", "See the gaze zones, events and score of a cabin video.", h("a.btn.btn-primary", { href: "#/upload" }, "Choose a clip")),
    offer("Try your webcam", "Look away from the screen for three seconds, and hear the alert.", h("a.btn.btn-primary", { href: "#/live" }, "Go live")),
    offer("Load a demo fleet", "Five synthetic drivers, which you can remove at any time.",
      action("Load the demo", () => send("POST", "demo").then(refresh).then(() => ""), "btn-primary")))];
}

function trend({ score, previous_score: before }) {
  if (score == null || before == null) return NONE;
  const change = Math.abs(score - before);
  return change ? `${score > before ? "▲" : "▼"} ${change} ${score > before ? "worse" : "better"}` : "No change";
}

function ranking(signal, refreshAll, can) {
  const search = h("input.form-control.mb-3", {
    type: "search", placeholder: "Search by name or id", "aria-label": "Search drivers",
    oninput: () => { pages.reset(); region.refresh(); },
  });
  const pages = paging(() => region);
  const load = () => get(`drivers${query({ limit: 25, search: search.value.trim(), cursor: pages.cursor })}`);
  const region = loaded(signal, load, ({ items, next }) => items.length ? [
    items.some((driver) => driver.synthetic) && h("div.alert.alert-info.d-flex.flex-wrap.gap-2.align-items-center.justify-content-between.py-2",
      "Demo drivers are made up.",
      can("admin") && action("Remove the demo", () => send("DELETE", "demo").then(region.refresh).then(refreshAll).then(() => ""), "btn-light")),
    table(["Rank", "Driver", "Score", "Trend*", "Coverage", "Last seen*"], items.map((driver) => [
      driver.rank ?? NONE,
      [driverLink(driver.id, driver.name), " ", driver.synthetic && badge("Synthetic", "info"), driver.flags.map((flag) => badge(FLAGS[flag], "warning"))],
      h("div.text-nowrap", h("span.d-none.d-xl-inline.me-2", bar(driver.score / 100)), scoreAndRange(driver)),
      h("span.text-nowrap", trend(driver)), percent(driver.coverage), h("span.text-nowrap.small", when(driver.last_seen)),
    ])),
    pages.buttons(next),
    h("p.small.text-body-secondary.mt-3.mb-0", "0 is attentive and 100 distracted, over each driver's last 7 days, with the trend from the 7 before. The rank goes by the low end of the likely range, under the score. A driver seen too little is flagged, not ranked."),
  ] : empty(search.value.trim() ? "No driver matches." : "No driver has been named or assigned yet."), 3000);
  return card("Drivers", search, region);
}

function liveNow(signal) {
  const load = async () => (await get("live?limit=20")).items.map(({ driver_id: id, vehicle_id: vehicle, now }) => [id, vehicle, now?.zone, now?.alert]);
  return card("Live now", loaded(signal, load, (streams) => streams.length ? list(streams.map(([id, vehicle, zone, alert]) => [
    id ? h("a.me-2", { href: path`#/watch/${id}` }, id) : h("span.me-2", `Unassigned in ${vehicle}`),
    alert ? badge(`Alert: ${words(alert.type)}`, "danger") : words(zone ?? "connecting"),
  ])) : empty("Nobody is streaming."), 2000));
}

function cameras(signal) {
  let blind;
  const load = async () => {
    blind ??= (await get("policy/event-types")).items.filter(({ factor }) => !factor);
    return Promise.all(blind.map(({ type }) => get(`events${query({ type, review: "pending" })}`)));
  };
  return card("Cameras that need attention", loaded(signal, load, (pages) => {
    const events = pages.flatMap((page) => page.items).sort((a, b) => b.started_at.localeCompare(a.started_at));
    const groups = [...Map.groupBy(events, (event) => event.vehicle_id ?? event.driver_id)].slice(0, 8);
    return groups.length ? list(groups.map(([name, [newest, ...older]]) => [
      h("a", { href: path`#/review/${newest.id}` }, name), `: ${words(newest.type).toLowerCase()}`,
      h("div.small.text-body-secondary", when(newest.started_at), older.length > 0 && `, and ${older.length} earlier`),
    ])) : empty("No camera is blocked or blind.");
  }, 5000));
}

function waiting(signal) {
  return card("Waiting for review", loaded(signal, () => get("events?review=pending&limit=5"), ({ items, next }) => items.length ? [
    list(items.map((event) => [severity(event), h("a", { href: path`#/review/${event.id}` }, words(event.type)),
      h("div.small.text-body-secondary", `${event.driver_id ?? `Unassigned in ${event.vehicle_id}`}, ${when(event.started_at)}`)])),
    next && h("a.btn.btn-outline-primary.mt-2", { href: "#/review" }, "Review them all"),
  ] : empty("Nothing is waiting."), 5000));
}

async function inUse() {
  return (await get("drivers?limit=1")).items.length || (await get("events?limit=1")).items.length;
}

export default function fleet({ signal, can }) {
  let inner = new AbortController();
  const region = loaded(signal, inUse, (any) => {
    inner.abort();
    inner = new AbortController();
    const active = AbortSignal.any([signal, inner.signal]);
    if (!any) return welcome(can, region.refresh);
    return columns(ranking(active, region.refresh, can), [liveNow(active), cameras(active), waiting(active)]);
  }, 5000);
  return [heading("Fleet"), region];
}
