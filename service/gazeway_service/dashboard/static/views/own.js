// The page behind a driver's link. It is written to them, and prints.

import { address, changed, note } from "../address.js";
import { ApiError, all, get, path, send, sendable, session, unlessFinal } from "../api.js";
import { trendCard } from "../charts/trend.js";
import { coachingList } from "../coaching.js";
import { h } from "../dom.js";
import { evidenceUrl, reviewHistory, severity, standing, thumbnail, verdict } from "../events.js";
import { outsidePeriod, periodPicker } from "../filters.js";
import { words } from "../format.js";
import { action, dialog, field } from "../forms.js";
import { card, empty, heading, hint, small } from "../parts.js";
import { loaded, paged, refreshAll, SELDOM } from "../region.js";
import { factorList, noScore, scoreSummary } from "../scores.js";
import { daysUpTo, periodIn, periodName, setZone, when } from "../time.js";

const GONE = "This link has expired or was revoked. Ask your fleet for a new one.";

/** @param {Api.OwnEvent} event */
async function dispute(event) {
  const statement = h("textarea", { name: "statement", rows: 4, required: true, maxlength: 2000 });
  // The event's id keeps this draft apart from that of another event in the same minute.
  const content = [
    h("input", { type: "hidden", name: "event", value: event.id }),
    field(
      "What happened, in your own words",
      statement,
      "A person will look at the event again, and its picture is kept until then.",
    ),
  ];
  if (
    await dialog(`Dispute: ${words(event.type)}, ${when(event.started_at)}`, "Send", content, () =>
      send("POST", path("own/events/{event_id}/dispute", event.id), { statement: statement.value }),
    )
  )
    await refreshAll();
}

/** @param {Api.OwnEvent} event */
function row(event) {
  const open =
    standing(event) === "counts" &&
    !(event.review?.status === "disputed" && event.review.statement);
  const player = h("div.d-print-none");
  const play = async () =>
    player.replaceChildren(
      h("video.screen.mt-2", {
        src: await evidenceUrl(event.evidence.clip),
        controls: true,
        playsinline: true,
        "aria-label": "You around the event",
      }),
    );
  return h(
    `li.event.${standing(event)}`,
    thumbnail(event, true),
    h(
      "div.what",
      h("div", h("strong.name.me-2", words(event.type)), severity(event), verdict(event.review)),
      h("div.explanation", event.explanation),
      small(
        when(event.started_at),
        event.vehicle_id && `, in ${event.vehicle_id}`,
        standing(event) === "dismissed" && ". It does not count in your score.",
      ),
      reviewHistory(event.reviews),
      h(
        "div.tools",
        open &&
          action(
            "Dispute",
            () => dispute(event),
            "btn-quiet.btn-sm",
            `${words(event.type)} of ${when(event.started_at)}`,
          ),
        event.evidence.clip && action("Show the video", play, "btn-quiet.btn-sm"),
      ),
      player,
    ),
  );
}

/**
 * @param {AbortSignal} signal
 * @param {string[]} ids
 */
function coachedEvents(signal, ids) {
  const load = () =>
    Promise.all(ids.map((id) => get(path("own/events/{event_id}", id)).catch(unlessFinal)));
  return loaded(
    signal,
    load,
    (events) =>
      h(
        "ul.rows.own",
        events.map((event) => event && row(event)),
      ),
    SELDOM,
  );
}

/** @param {{signal: AbortSignal}} context */
export default function own({ signal }) {
  const load = async () => {
    if (!sendable(session.link ?? "")) throw new ApiError(GONE, 401);
    const holder = await get("own").catch((error) => {
      throw error.status === 401 ? new ApiError(GONE, 401) : error;
    });
    return { holder, newest: await get("own/distraction") };
  };
  return loaded(signal, load, ({ holder, newest }) => {
    setZone(holder.time_zone);
    const period = periodIn(address().params) ?? daysUpTo(newest.to);
    note(changed(period));
    /** @param {Api.Scored} scored */
    const summary = (scored) =>
      scored.score == null
        ? card(
            null,
            noScore(
              scored,
              newest.coverage == null ? null : newest.to,
              "You have not been seen driving yet",
            ),
          )
        : [
            card(
              null,
              scoreSummary(scored, periodName(scored)),
              hint(
                "A camera estimated where you looked while you drove. It can be wrong, so " +
                  "you can dispute any event. The less you drove, the wider the likely range.",
              ),
            ),
            card("What makes your score", factorList(scored)),
          ];
    const events = paged(
      signal,
      (cursor) => get("own/events", { ...period, limit: 50, cursor }),
      (items) =>
        items.length
          ? h("ul.rows.own", items.map(row))
          : empty("review", "No events in this period"),
      { every: SELDOM },
    );
    return [
      heading(holder.name ?? holder.driver_id, {
        below: `Your driving, ${periodName(period)}`,
        tools: [
          h("button.btn.btn-quiet", { onclick: () => print() }, "Print"),
          periodPicker(period),
        ],
      }),
      loaded(signal, () => get("own/distraction", period), summary, SELDOM),
      trendCard(signal, "own/series", period),
      loaded(
        signal,
        () => all("own/coachings"),
        (talks) =>
          talks.length > 0 &&
          card(
            "Coaching",
            coachingList(talks, (ids) => coachedEvents(signal, ids)),
          ),
      ),
      card(
        "Your events",
        outsidePeriod(
          signal,
          period,
          "events",
          async (bounds) =>
            (await get("own/events", { ...bounds, limit: 1 })).items.at(0)?.started_at,
        ),
        events,
      ),
      hint(
        `Times are in the zone ${holder.time_zone}. `,
        `This link works until ${when(holder.expires_at)}.`,
      ),
    ];
  });
}
