// What needs a person now: decisions, drivers who got worse, cameras, and who is live.

import { href, reopen } from "../address.js";
import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { eventList } from "../events.js";
import { groupPicker, underWay } from "../filters.js";
import { action } from "../forms.js";
import { icon } from "../icons.js";
import { getNamed } from "../names.js";
import { card, columns, empty, heading, hint, line, link, list, small, tile } from "../parts.js";
import { loaded, SELDOM, SOMETIMES } from "../region.js";
import { change, scoreCell } from "../scores.js";
import { dayName, dayOf, periodName } from "../time.js";
import { standingOut } from "./accuracy.js";
import { demoNotice, rankingTable } from "./fleet.js";
import { failingWebhooks } from "./settings/webhooks.js";
import { cameras, liveNow } from "./today-cameras.js";
import { unsettledCard } from "./unsettled.js";

const SHOWN = 5;

/** @param {Api.Count} counted */
const tally = ({ count, more }) => count.toLocaleString("en") + (more ? "+" : "");

/** @param {Context["can"]} can */
function welcome(can) {
  /**
   * @param {Picture} picture
   * @param {string} title
   * @param {string} text
   * @param {Child} control
   */
  const offer = (picture, title, text, control) =>
    card(null, icon(picture), h("h2.my-2", title), h("p", text), control);
  if (!can("admin")) return card(null, empty("drivers", "This fleet has no drivers yet"));
  return [
    h("p.larger", "There are no drivers yet. Start with any of these."),
    h(
      "div.offers",
      offer(
        "upload",
        "Drop a clip",
        "See the gaze zones, events and score of a cabin video.",
        link("Choose a clip", "#/upload", "btn-primary"),
      ),
      offer(
        "live",
        "Try your webcam",
        "Look away from the screen for three seconds, and hear the alert.",
        link("Go live", "#/live", "btn-primary"),
      ),
      offer(
        "drivers",
        "Load a demo fleet",
        "Five synthetic drivers and their cars, which you can remove at any time.",
        action("Load the demo", () => send("POST", "demo").then(reopen), "btn-primary"),
      ),
    ),
  ];
}

/**
 * @param {Context} context
 * @param {Record<"disputed" | "pending", ReturnType<typeof tile>>} tiles
 */
function decisions({ signal, group }, tiles) {
  /** @param {string} review */
  const ofKind = (review) =>
    Promise.all([
      getNamed("events", { review, group, limit: SHOWN }),
      get("events/count", { review, group }),
    ]);
  const load = () => Promise.all([ofKind("disputed"), ofKind("pending")]);
  return card(
    {
      title: "Waiting for review",
      below: "Disputes first, and then the newest",
      tools: link("Review them all", href("review", null, { group }), "btn-primary.btn-sm"),
    },
    loaded(
      signal,
      load,
      ([[disputed, disputes], [pending, waiting]]) => {
        tiles.disputed.set(tally(disputes));
        tiles.pending.set(tally(waiting));
        const events = [...disputed.items, ...pending.items].slice(0, SHOWN);
        return events.length
          ? eventList(events, { explain: false, params: { group } })
          : empty("review", "Nothing is waiting", "Every event has a verdict.");
      },
      SOMETIMES,
    ),
  );
}

/**
 * @param {Api.Highlights} found
 * @param {Context} context
 */
function worsened({ worsened: drivers, worsened_total: total }, { group, period }) {
  /** @param {Api.Driver} driver */
  const row = (driver) =>
    line(
      [
        h("a.name", { href: href("drivers", driver.id, period) }, driver.name ?? driver.id),
        scoreCell(driver),
      ],
      change(driver, driver.previous_score),
    );
  return drivers.length
    ? [
        list(drivers.map(row)),
        total > drivers.length &&
          hint(
            h(
              "a",
              { href: href("fleet", null, { ...period, group, order: "worsened" }) },
              `See all ${total}`,
            ),
          ),
      ]
    : empty(
        "drivers",
        "Nobody got worse",
        "Only drivers who are ranked in both weeks are compared.",
      );
}

/** @param {Context} context */
function overview(context) {
  const { signal, period, group, can } = context;
  const tiles = {
    pending: tile("To review", "review", "Events with no verdict", href("review", null, { group })),
    disputed: tile("Disputed", "events", "Contested by drivers", href("review", null, { group })),
    worse: tile(
      "Got worse",
      "drivers",
      "Drivers, week on week",
      href("fleet", null, { ...period, group, order: "worsened" }),
    ),
    cameras: tile(
      "Cameras",
      "live",
      "Silent or not seeing",
      href("vehicles", null, { group, show: "trouble" }),
    ),
  };
  const notice = h("div");
  const all = link("Whole ranking", href("fleet", null, { ...period, group }), "btn-quiet.btn-sm");
  const worse = h("div", small("…"));
  const ranking = loaded(
    signal,
    () => get("driver-highlights", { ...period, group }),
    (found) => {
      fill(notice, demoNotice(found.first, can));
      fill(worse, worsened(found, context));
      tiles.worse.set(found.worsened_total);
      return found.first.length
        ? rankingTable(found.first, period, { brief: true })
        : empty("drivers", "No driver has been named or assigned yet");
    },
    SELDOM,
  );
  return [
    underWay(signal),
    can("admin") && failingWebhooks(signal),
    h("div.tiles", Object.values(tiles)),
    columns(
      [
        unsettledCard(context),
        decisions(context, tiles),
        card({ title: "Most distracted", below: periodName(period), tools: all }, ranking),
      ],
      [
        card(
          { title: "Got worse", below: `${periodName(period)}, against the 7 days before` },
          worse,
        ),
        cameras(context, tiles.cameras),
        standingOut(context),
        liveNow(context),
      ],
    ),
    notice,
  ];
}

/** @param {Context} context */
export default function today(context) {
  const { signal, can, lastSeen } = context;
  const inUse = async () =>
    (await Promise.all([get("driver-names", { limit: 1 }), get("vehicles", { limit: 1 })])).some(
      (page) => page.items.length > 0,
    );
  return [
    heading("Today", {
      below: dayName(dayOf(), { dateStyle: "full" }),
      tools: groupPicker(context),
    }),
    lastSeen
      ? overview(context)
      : loaded(signal, inUse, (any) => (any ? overview(context) : welcome(can)), SOMETIMES),
  ];
}
