// One event at a time.
// A verdict is taken only on an event that has been on the screen, and only as it was shown.

import { href, note as noteAddress } from "../address.js";
import { ApiError, all, get, messageOf, path, send, unlessFinal } from "../api.js";
import { cabin } from "../charts/cabin.js";
import { fill, h, pause } from "../dom.js";
import { evidenceUrl, reviewHistory, severity, TENTATIVE, verdict } from "../events.js";
import { groupPicker } from "../filters.js";
import { count, words } from "../format.js";
import { action, field } from "../forms.js";
import { oneNamed, whoAndWhere } from "../names.js";
import { badge, card, empty, halves, heading, hint, line, link, list, small } from "../parts.js";
import { loaded } from "../region.js";
import { shortcuts } from "../shortcuts.js";
import { when } from "../time.js";

const VERDICTS = {
  c: ["confirmed", "Confirm"],
  d: ["dismissed", "Dismiss"],
  o: ["coached", "Coached"],
};
/** Milliseconds for which an event that follows another shows before it can be judged. */
const GLANCE = 700;
/** @type {Named<Api.Event>[]} */
const judged = []; // in this tab, newest first

/**
 * `onShown` is called once there is something to see, or it is known that there will not be.
 * @param {AbortSignal} signal
 * @param {Api.Event} event
 * @param {() => void} onShown
 */
function evidence(signal, event, onShown) {
  const { still, clip } = event.evidence;
  const load = () => (still ? evidenceUrl(clip ?? still).catch(unlessFinal) : null);
  return loaded(signal, load, (src) => {
    if (src && clip)
      return h("video.screen", {
        src,
        controls: true,
        autoplay: true,
        muted: true,
        playsinline: true,
        "aria-label": "The driver around the event",
        onloadedmetadata: onShown,
        onerror: onShown,
      });
    if (src)
      return h("img.screen", {
        src,
        alt: "The driver during the event",
        onload: onShown,
        onerror: onShown,
      });
    onShown();
    const layout = async () => {
      const recording = event.recording_id
        ? await get(path("recordings/{recording_id}", event.recording_id)).catch(unlessFinal)
        : null;
      return {
        places: await get("zones/layout", { seat: recording?.seat }),
        seat: recording?.seat,
      };
    };
    return loaded(signal, layout, ({ places, seat }) => {
      const diagram = cabin(places, seat);
      diagram.light(event.zone);
      return [diagram, hint("No picture is kept for this event.")];
    });
  });
}

/** @param {Context} context */
export default function review(context) {
  const { signal, id, can, group, params } = context;
  const filters = { group, driver_id: params.driver };
  const kept = { group, driver: params.driver };
  const skipped = new Set();
  const status = h("p.mb-0", { role: "status" });
  const recent = h("div");
  const waiting = h("span");
  const last = h("span", { role: "status" });
  /** @type {Map<string, string>} */
  const drafts = new Map();
  /** @type {string | null | undefined} */
  let wanted = id;
  /**
   * @type {{actions: Partial<Record<string, HTMLButtonElement>>, note?: HTMLTextAreaElement,
   *   settled?: boolean, arm?: (on: boolean) => void}}
   */
  let current = { actions: {} };
  let busy = false;
  let steps = 0;

  async function load() {
    const [disputes, pending] = await Promise.all(
      ["disputed", "pending"].map((review) => get("events/count", { ...filters, review })),
    );
    let event = wanted ? await get(path("events/{event_id}", wanted)) : undefined;
    for (const review of ["disputed", "pending"]) {
      event ||= (
        await get("events", { ...filters, review, limit: Math.min(1000, skipped.size + 1) })
      ).items.find((item) => !skipped.has(item.id));
    }
    return {
      event: event && (await oneNamed(event)),
      reviews: event ? await all(path("events/{event_id}/reviews", event.id)) : [],
      left: disputes.count + pending.count,
      more: pending.more,
      steps,
    };
  }

  /**
   * Does `work`, and then shows `thenShow` or else the next. After a failure the same event is
   * shown as it now is.
   * @param {() => Child | Promise<Child>} work
   * @param {string | null} [thenShow]
   */
  async function step(work, thenShow = null) {
    if (busy) return;
    busy = true;
    current.arm?.(false);
    fill(last);
    try {
      fill(status, await work());
      wanted = thenShow;
    } catch (error) {
      fill(
        status,
        h(
          "span.alert.alert-warning",
          messageOf(error),
          error instanceof ApiError &&
            error.status === 412 &&
            " Nothing was stored. Here it is as it now stands.",
        ),
      );
    }
    steps++;
    await region.refresh();
    busy = false;
  }

  /**
   * @param {Api.Event} event
   * @param {() => string | Promise<string>} reviewId
   */
  const undo = (event, reviewId) =>
    step(async () => {
      await send(
        "DELETE",
        path("events/{event_id}/reviews/{review_id}", event.id, await reviewId()),
      );
      return h("span.alert.alert-info", "The verdict was undone.");
    }, event.id);

  function showRecent() {
    /** @param {Api.Event} event */
    const undoer = (event) =>
      action(
        "Undo",
        () =>
          undo(event, async () => {
            const found = (await all(path("events/{event_id}/reviews", event.id))).find(
              ({ at }) => at === event.review?.at,
            );
            if (!found) throw new Error("That verdict is no longer in the event's history.");
            return found.id;
          }),
        "btn-quiet.btn-sm",
        `${words(event.type)} of ${when(event.started_at)}`,
      );
    fill(
      recent,
      judged.length > 0 &&
        card(
          "Judged in this tab",
          list(
            judged.map((event) =>
              line(
                [
                  h("a.name", { href: href("review", event.id, kept) }, words(event.type)),
                  verdict(event.review),
                  small(whoAndWhere(event), " · ", when(event.started_at)),
                ],
                undoer(event),
              ),
            ),
          ),
        ),
    );
  }

  /** @param {number} left */
  function nothing(left) {
    if (!left)
      return empty(
        "review",
        "Nothing is waiting for review",
        link("See all events", href("events", null, { group })),
      );
    return empty(
      "review",
      `${count(left, "skipped event is", "skipped events are")} still waiting`,
      action("Go through them again", () =>
        step(() => {
          skipped.clear();
          return null;
        }),
      ),
    );
  }

  /** @param {Awaited<ReturnType<typeof load>>} found */
  function show({ event, reviews, left, more }) {
    wanted = event?.id;
    noteAddress(href("review", wanted, kept));
    fill(
      waiting,
      `${left.toLocaleString("en")}${more ? "+" : ""} waiting`,
      params.driver &&
        ` for ${event?.driver_id === params.driver ? event.driver_name : "this driver"}`,
      skipped.size > 0 && `, ${skipped.size} skipped`,
    );
    const undone = judged.findIndex(
      (past) =>
        past.id === event?.id &&
        reviews.some(({ at, undone_at: gone }) => gone && at === past.review?.at),
    );
    if (undone >= 0) judged.splice(undone, 1);
    showRecent();
    current = { actions: {} };
    if (!event) return card(null, nothing(left));

    const mayJudge = can("review") && event.counted;
    /** @type {HTMLTextAreaElement} */
    const note = h(
      "textarea",
      { rows: 2, maxlength: 2000, oninput: () => drafts.set(event.id, note.value) },
      drafts.get(event.id),
    );
    /** @param {string} chosen */
    const judge = (chosen) => () =>
      step(async () => {
        const stored = await send(
          "PUT",
          path("events/{event_id}/review", event.id),
          { status: chosen, note: note.value.trim() || null },
          { "If-Match": `"${event.version}"` },
        );
        judged.unshift({ ...stored, driver_name: event.driver_name });
        skipped.delete(event.id);
        fill(
          last,
          ` · ${words(event.type)} of ${event.driver_name || event.vehicle_id}: ${chosen}`,
        );
        return null;
      });
    /** @type {[key: string, label: string, run: () => void][]} */
    const choices = mayJudge
      ? Object.entries(VERDICTS).map(([key, [chosen, label]]) => [key, label, judge(chosen)])
      : [];
    choices.push([
      "s",
      "Skip",
      () =>
        step(() => {
          if (!event.review || event.review.status === "disputed") skipped.add(event.id);
          return null;
        }),
    ]);
    const buttons = choices.map(([key, label, run]) =>
      h(
        `button.btn.${key === "c" ? "btn-primary" : "btn-quiet"}`,
        { disabled: true, onclick: ({ detail }) => detail < 2 && run(), "aria-keyshortcuts": key },
        label,
        " ",
        h("kbd", key.toUpperCase()),
      ),
    );
    current = {
      note: mayJudge ? note : undefined,
      settled: !steps,
      actions: Object.fromEntries(choices.map(([key], index) => [key, buttons[index]])),
      arm: (on) => {
        for (const button of buttons) button.disabled = !on;
      },
    };
    const mine = current;
    const onShown = async () => {
      if (steps) await pause(GLANCE);
      mine.settled = true;
      if (mine === current && !busy) mine.arm?.(true);
    };
    /** @param {Api.PastReview} past */
    const undoer = (past) =>
      can("review") &&
      action("Undo this verdict", () => undo(event, () => past.id), "btn-quiet.btn-sm");
    return halves(card("Evidence", evidence(signal, event, onShown)), [
      card(
        words(event.type),
        h(
          "p",
          severity(event),
          verdict(event.review),
          event.basis === "provisional" && badge("Provisional", "warning"),
          event.withdrawn && badge("Withdrawn"),
          !event.counted && badge("Repeats another clip"),
        ),
        h("p.larger", event.explanation),
        event.tentative && h("p.sub", TENTATIVE),
        h(
          "p",
          whoAndWhere(event),
          `, ${when(event.started_at)}, `,
          event.speed_known ? `at ${Math.round(event.speed_kmh ?? 0)} km/h` : "at an unknown speed",
          event.recording_id && [
            ". ",
            h(
              "a",
              { href: href("recordings", event.recording_id, { t: event.start }) },
              "See the recording",
            ),
          ],
        ),
        event.review?.statement &&
          h("p.alert.alert-warning", "The driver says: ", h("q", event.review.statement)),
        mayJudge && field("Note (optional)", note),
        h("div.tools", buttons),
        mayJudge && hint("A dismissed event leaves the driver's score."),
      ),
      reviews.length > 0 && card("History", reviewHistory(reviews, undoer)),
    ]);
  }

  shortcuts(
    signal,
    (key) => {
      const {
        actions: { [key]: button },
        settled,
      } = current;
      const early = busy || !settled;
      if (!early) button?.focus(); // which shows that the key was heard
      return button && (() => early || button.click());
    },
    (text) => {
      if (!current.note) return;
      current.note.value += text;
      current.note.focus();
    },
  );
  const region = loaded(signal, load, show);
  return [
    heading("Review", {
      below: [waiting, last],
      tools: groupPicker(context, (values) => href("review", null, values)),
    }),
    status,
    region,
    recent,
  ];
}
