// On a driver's page: their events, picking some for a talk, and the talks so far.

import { download, get, path, send, unlessFinal, withQuery } from "../api.js";
import { coachingList } from "../coaching.js";
import { fill, h } from "../dom.js";
import { keep, recall } from "../drafts.js";
import { eventList, standing } from "../events.js";
import { count, words } from "../format.js";
import { action, dialog, field } from "../forms.js";
import { card, empty } from "../parts.js";
import { loaded, paged, refreshAll, SELDOM } from "../region.js";
import { remover } from "../removal.js";
import { periodName, when } from "../time.js";

/** @param {string[]} ids */
async function getEvents(ids) {
  const found = ids.map((id) => get(path("events/{event_id}", id)).catch(unlessFinal));
  return (await Promise.all(found)).filter((event) => event !== null);
}

/** @param {Api.Event} event */
function coachable(event) {
  return standing(event) === "counts" && !event.withdrawn && event.review?.status !== "disputed";
}

/**
 * Resolves to whether the talk was saved. The events are read again, since a tick can be old.
 * @param {string} driver
 * @param {string[]} ticked
 */
async function holdTalk(driver, ticked) {
  if (!ticked.length) throw new Error("Tick the events to talk about first.");
  const events = (await getEvents(ticked)).filter(
    (event) => coachable(event) && event.driver_id === driver,
  );
  const why = "disputed, or no longer in this driver's score";
  if (!events.length) throw new Error(`Every ticked event is ${why}.`);
  const left = ticked.length - events.length;
  const content = [
    h(
      "ul",
      events.map((event) => h("li", `${words(event.type)}, ${when(event.started_at)}`)),
    ),
    left > 0 &&
      h("p.alert.alert-info", `${count(left, "event is", "events are")} left out: ${why}.`),
    field(
      "What you agreed",
      h("textarea", { name: "note", rows: 4, required: true, maxlength: 2000 }),
      "The driver can read this on their own page, and in their export.",
    ),
  ];
  return dialog("Coach on these events", "Save the talk", content, ({ note }) =>
    send("POST", path("drivers/{driver_id}/coachings", driver), {
      event_ids: events.map((event) => event.id),
      note,
    }),
  );
}

/** @param {Context} context */
export function eventsCard({ signal, id, period, can }) {
  const filters = { ...period, driver_id: id };
  const ticked = new Set(recall(`ticked ${id}`, /** @type {string[]} */ ([])));
  const total = h("div");
  const showTotal = () =>
    fill(
      total,
      ticked.size > 0 &&
        h(
          "div.tools.mt-2",
          `${count(ticked.size, "event")} ticked, on any page or day`,
          action("Untick all", clear, "btn-quiet.btn-sm"),
        ),
    );
  const store = () => {
    keep(`ticked ${id}`, [...ticked]);
    showTotal();
  };
  const clear = () => {
    ticked.clear();
    store();
    for (const box of region.querySelectorAll("input")) if (box.checked) box.click();
  };
  /** @param {Api.Event} event */
  const tick = (event) => {
    const box = h("input", {
      type: "checkbox",
      checked: ticked.has(event.id),
      disabled: !coachable(event) && !ticked.has(event.id),
      "aria-label": `Pick ${words(event.type)} of ${when(event.started_at)}`,
    });
    box.onchange = () => {
      if (box.checked) ticked.add(event.id);
      else ticked.delete(event.id);
      box.disabled = !coachable(event);
      store();
    };
    return box;
  };
  const coach = async () => {
    if (!(await holdTalk(id, [...ticked]))) return;
    clear();
    await refreshAll();
  };
  showTotal();
  const region = paged(
    signal,
    (cursor) => get("events", { ...filters, limit: 8, cursor }),
    (items) =>
      items.length
        ? eventList(items, {
            who: false,
            before: can("review") ? tick : undefined,
            params: { driver: id },
          })
        : empty("review", "No events in this period"),
  );
  const exported = action(
    "Export CSV",
    () => download(withQuery("events.csv", filters), `events-${id}-${period.from}.csv`),
    "btn-quiet.btn-sm",
  );
  return card(
    {
      title: "Events",
      below: periodName(period),
      tools: [can("review") && action("Coach on these", coach, "btn-primary.btn-sm"), exported],
    },
    region,
    total,
  );
}

/** @param {Context} context */
export function coachingCard({ signal, id, can }) {
  /** @param {Api.Coaching} talk */
  const remove = (talk) =>
    can("review") &&
    remover(
      "Delete",
      `the note of ${when(talk.at)}`,
      () => "The note goes for good. Its events keep their verdicts.",
      () => send("DELETE", path("coachings/{coaching_id}", talk.id)),
    );
  /** @param {string[]} ids */
  const events = (ids) =>
    loaded(
      signal,
      () => getEvents(ids),
      (found) => eventList(found, { who: false, explain: false, params: { driver: id } }),
    );
  return card(
    "Coaching",
    paged(
      signal,
      (cursor) => get(path("drivers/{driver_id}/coachings", id), { limit: 3, cursor }),
      (talks) =>
        talks.length
          ? coachingList(talks, events, remove)
          : empty(
              "drivers",
              "No talks yet",
              "Tick some events and write a note. The driving before and after it will show here.",
            ),
      { every: SELDOM },
    ),
  );
}
