// How an event is shown, in every list.

import { href } from "./address.js";
import { blobUrl } from "./api.js";
import { fill, h } from "./dom.js";
import { words } from "./format.js";
import { icon } from "./icons.js";
import { whoAndWhere } from "./names.js";
import { badge, small } from "./parts.js";
import { when } from "./time.js";

export const TENTATIVE =
  "A tentative event would not hold under another road centre that still fits. " +
  "It counts for no driver until that is settled, or a reviewer confirms it.";
/** Why an event was dismissed. */
export const REASONS = {
  wrong: "Wrong",
  excused: "Excused",
  wrong_driver: "Wrong driver",
  unclear: "Cannot tell",
};
/** @type {Partial<Record<Api.Event["type"], Picture>>} */
const PICTURES = {
  eyes_closed: "shut",
  drowsiness: "shut",
  phone_glances: "phone",
  phone_in_hand: "phone",
  smoking: "cigarette",
  no_seat_belt: "belt",
  camera_blocked: "blind",
  driver_not_visible: "blind",
};
/** @type {Record<Api.Review["status"], Tone>} */
const TONES = {
  confirmed: "primary",
  coached: "success",
  disputed: "warning",
  dismissed: "secondary",
};
/** @type {Record<Api.Event["severity"], Tone>} */
const SEVERITIES = { low: "secondary", medium: "warning", high: "danger" };
/** @type {Map<string, Promise<string>>} */
const stills = new Map(); // each look is audited, so a page fetches a still only once

addEventListener("hashchange", () => {
  const old = [...stills.values()];
  stills.clear();
  // Not at once: the view that is leaving may just have been given one.
  setTimeout(() => {
    for (const url of old) url.then(URL.revokeObjectURL, () => {});
  }, 60_000);
});

/**
 * `counts`, or why it does not: `tentative` or `dismissed`.
 * @param {Api.Event} event
 */
export function standing(event) {
  if (event.review?.status === "dismissed") return "dismissed";
  return event.tentative ? "tentative" : "counts";
}

/**
 * One that does not count gets none of the colours that accuse.
 * @param {Api.Event} event
 */
export function severity(event) {
  if (event.tentative) return h("span.badge.tentative", `Tentative, ${event.severity}`);
  return badge(
    words(event.severity),
    standing(event) === "counts" ? SEVERITIES[event.severity] : "secondary",
  );
}

/** @param {Api.Review | null} review */
export function verdict(review) {
  const why = review?.reason ? `: ${REASONS[review.reason].toLowerCase()}` : "";
  return review && badge(words(review.status) + why, TONES[review.status]);
}

/**
 * Where a reviewer has overruled the analysis.
 * @param {Api.Event} event
 */
export function origin({ added_by: by, found_type: found }) {
  if (by) return small(`Missed by the analysis, and added by ${by}`);
  return found && small(`Raised as ${words(found).toLowerCase()}, and corrected by a reviewer`);
}

/** @param {string} path */
export function evidenceUrl(path) {
  const url =
    stills.get(path) ??
    blobUrl(path).catch((error) => {
      stills.delete(path);
      throw error;
    });
  stills.set(path, url);
  return url;
}

/**
 * @param {Element} element
 * @param {() => void} work
 */
export function onceInView(element, work) {
  const watcher = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) {
      watcher.disconnect();
      work();
    }
  });
  watcher.observe(element);
}

/**
 * Fetched once it is in view, unless `eager`.
 * @param {Api.Event} event
 * @param {boolean} [eager]
 */
export function thumbnail(event, eager = false) {
  const box = h(`div.thumb.${standing(event)}`, icon(PICTURES[event.type] ?? "eye"));
  const show = () =>
    evidenceUrl(event.evidence.still).then(
      (src) => fill(box, h("img", { src, alt: "The driver during the event" })),
      () => {},
    );
  if (event.evidence.still) eager ? show() : onceInView(box, show);
  return box;
}

/**
 * `before` and `after` give what stands at each end of an event's row.
 * @param {Api.Event[]} events
 * @param {{who?: boolean, explain?: boolean, params?: Record<string, Api.Value>, before?: (event:
 *   Api.Event) => Child, after?: (event: Api.Event) => Child}} [options]
 */
export function eventList(events, { who = true, explain = true, before, after, params } = {}) {
  return h(
    "ul.rows",
    events.map((event) =>
      h(
        `li.event.${standing(event)}`,
        before?.(event),
        thumbnail(event),
        h(
          "div.what",
          h(
            "div",
            h("a.name", { href: href("review", event.id, params) }, words(event.type)),
            severity(event),
            verdict(event.review),
          ),
          explain && h("div.explanation", event.explanation),
          explain && origin(event),
          small(who && [whoAndWhere(event), " · "], h("span.text-nowrap", when(event.started_at))),
          event.review?.statement && small("The driver: ", h("q", event.review.statement)),
          explain &&
            event.review?.note &&
            small(`Note by ${event.review.by}: `, h("q", event.review.note)),
        ),
        after?.(event),
      ),
    ),
  );
}

/**
 * Every verdict, oldest first. `control` gives what follows one that is not undone.
 * @param {Api.PastReview[]} reviews
 * @param {(review: Api.PastReview) => Child} [control]
 */
export function reviewHistory(reviews, control) {
  return h(
    "ol.history",
    reviews.map((review) =>
      h(
        review.undone_at ? "li.undone" : "li",
        h("div", verdict(review), `by ${review.by} `, !review.undone_at && control?.(review)),
        small(
          when(review.at),
          review.undone_at && `. Undone by ${review.undone_by} on ${when(review.undone_at)}`,
        ),
        review.type && h("div", `Its kind: ${words(review.type)}`),
        review.answer && h("div", "Answer: ", h("q", review.answer)),
        review.note && h("div", "Note for managers: ", h("q", review.note)),
        review.statement && h("div", "The driver: ", h("q", review.statement)),
      ),
    ),
  );
}
