// One event at a time. A verdict is taken only on the event as it was shown.

import { href, note } from "../../address.js";
import { ApiError, all, get, messageOf, path, send } from "../../api.js";
import { announce, fill, h } from "../../dom.js";
import { reviewHistory, verdict } from "../../events.js";
import { groupPicker } from "../../filters.js";
import { count, words } from "../../format.js";
import { action } from "../../forms.js";
import { oneNamed, whoAndWhere } from "../../names.js";
import { card, empty, heading, line, link, list, small } from "../../parts.js";
import { loaded, SELDOM, silent } from "../../region.js";
import { shortcuts } from "../../shortcuts.js";
import { when } from "../../time.js";
import { judging } from "./judging.js";

/**
 * In this tab, newest first.
 * @type {Named<Api.Event>[]}
 */
const judged = [];

/** @param {Api.Check[]} checks */
function spotCheckLink({ length }) {
  return length > 0 && link(count(length, "spot check"), "#/spot-checks");
}

/** @param {Context} context */
export default function review(context) {
  const { signal, id, can, group, params } = context;
  const filters = { group, driver_id: params.driver };
  const kept = { group, driver: params.driver };
  /** @type {Set<string>} */
  const skipped = new Set();
  const status = h("div", { role: "status" });
  const waiting = h("span");
  const last = h("span", { role: "status" });
  /** @type {string | undefined} */
  let wanted = id;
  /** @type {ReturnType<typeof judging> | undefined} */
  let current;
  let leaving = new AbortController();
  let busy = false;
  let steps = 0;
  /** @type {string[]} */
  let types = [];

  async function load() {
    if (!types.length) types = (await all("policy/event-types")).map(({ type }) => type);
    const [disputes, pending] = await Promise.all(
      ["disputed", "pending"].map((review) => get("events/count", { ...filters, review })),
    );
    let event = wanted ? await get(path("events/{event_id}", wanted)) : undefined;
    const limit = Math.min(1000, skipped.size + 1);
    for (const review of ["disputed", "pending"])
      event ??= (await get("events", { ...filters, review, limit })).items.find(
        (item) => !skipped.has(item.id),
      );
    return {
      event: event && (await oneNamed(event)),
      reviews: event ? await all(path("events/{event_id}/reviews", event.id)) : [],
      left: disputes.count + pending.count,
      more: pending.more,
      steps, // so that the same event is drawn afresh too
    };
  }

  /**
   * Does `work`, and shows `thenShow` or else the next. After a failure it shows the same event,
   * as it now is.
   * @param {Work} work
   * @param {string} [thenShow]
   */
  async function step(work, thenShow) {
    if (busy) return;
    busy = true;
    leaving.abort();
    fill(last);
    let message;
    try {
      const said = await work();
      message = typeof said === "string" && h("p.alert.alert-info.mb-2", said);
      wanted = thenShow;
    } catch (error) {
      const overtaken = error instanceof ApiError && error.status === 412;
      message = h(
        "p.alert.alert-warning.mb-2",
        messageOf(error),
        overtaken && " Nothing was stored. Here it is as it now stands.",
      );
    }
    steps++;
    await region.refresh();
    scrollTo(0, 0);
    if (message) announce(status, message);
    else fill(status);
    current?.reveal();
    busy = false;
  }

  /**
   * @param {Api.Event} event
   * @param {Api.Review | null} given
   */
  const undo = (event, given) =>
    step(async () => {
      const history = await all(path("events/{event_id}/reviews", event.id));
      const found = history.find(({ at }) => at === given?.at);
      if (!found) throw new Error("That verdict is no longer in the event's history.");
      await send("DELETE", path("events/{event_id}/reviews/{review_id}", event.id, found.id));
      const listed = judged.findIndex(
        (past) => past.id === event.id && past.review?.at === found.at,
      );
      if (listed >= 0) judged.splice(listed, 1);
      return "The verdict was undone.";
    }, event.id);

  /** @param {Named<Api.Event>} event */
  const judgedLine = (event) =>
    line(
      [
        h("a.name", { href: href("review", event.id, kept) }, words(event.type)),
        verdict(event.review),
        small(whoAndWhere(event), " · ", when(event.started_at)),
      ],
      action(
        "Undo",
        () => undo(event, event.review),
        "btn-quiet.btn-sm",
        `${words(event.type)} of ${when(event.started_at)}`,
      ),
    );

  /** @param {number} left */
  function nothing(left) {
    const again = action("Go through them again", () => step(() => skipped.clear()));
    return left
      ? empty(
          "review",
          `${count(left, "skipped event is", "skipped events are")} still waiting`,
          again,
        )
      : empty(
          "review",
          "Nothing is waiting for review",
          link("See all events", href("events", null, { group })),
        );
  }

  /**
   * @param {Named<Api.Event>} event
   * @param {Api.PastReview[]} reviews
   */
  function showEvent(event, reviews) {
    /** @type {import("./judging.js").Judge} */
    const judge = (given, saved) =>
      step(async () => {
        const url = path("events/{event_id}/review", event.id);
        const stored = await send("PUT", url, given, { "If-Match": `"${event.version}"` });
        saved();
        judged.unshift({ ...stored, driver_name: event.driver_name });
        skipped.delete(event.id);
        const whose = event.driver_name || event.vehicle_id;
        fill(last, ` · ${words(event.type)} of ${whose}: ${stored.review?.status}`);
      });
    const skip = () =>
      step(() => {
        if (!event.review || event.review.status === "disputed") skipped.add(event.id);
      });
    /**
     * A dispute is the driver's, so it is answered and never undone.
     * @param {Api.PastReview} past
     */
    const undoer = (past) =>
      can("review") &&
      past.status !== "disputed" &&
      action("Undo this verdict", () => undo(event, past), "btn-quiet.btn-sm");
    leaving = new AbortController();
    current = judging(AbortSignal.any([signal, leaving.signal]), event, {
      status,
      judge: can("review") && event.counted ? judge : null,
      skip,
      types,
    });
    return [current.content, reviews.length > 0 && card("History", reviewHistory(reviews, undoer))];
  }

  /** @param {Awaited<ReturnType<typeof load>>} found */
  function show({ event, reviews, left, more }) {
    wanted = event?.id;
    current = undefined;
    note(href("review", wanted, kept));
    fill(
      waiting,
      `${left.toLocaleString("en")}${more ? "+" : ""} waiting`,
      params.driver &&
        ` for ${event?.driver_id === params.driver ? event.driver_name : "this driver"}`,
      skipped.size > 0 && `, ${skipped.size} skipped`,
    );
    return [
      event ? showEvent(event, reviews) : [status, card(null, nothing(left))],
      judged.length > 0 && card("Judged in this tab", list(judged.map(judgedLine))),
    ];
  }

  shortcuts(
    signal,
    (key) => current?.buttonFor(key),
    (text) => current?.type(text),
  );
  const region = loaded(signal, load, show);
  return [
    heading("Review", {
      below: [waiting, last],
      tools: [
        can("review") && silent(loaded(signal, () => all("spot-checks"), spotCheckLink, SELDOM)),
        groupPicker(context, (values) => href("review", null, values)),
      ],
    }),
    region,
  ];
}
