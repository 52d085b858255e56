// All settings on one page. `#/settings/keys` opens it at that section.

import { all, get } from "../../api.js";
import { h } from "../../dom.js";
import { card, heading, link } from "../../parts.js";
import { loaded } from "../../region.js";
import { groups, keys, oneDriver } from "./access.js";
import { retention, spotChecks, timeAndRanking, usualSeat } from "./options.js";
import { people } from "./people.js";
import { policy, zones } from "./rules.js";
import { webhooks } from "./webhooks.js";

/** @param {Context} context */
export default function settings({ signal, me, id }) {
  const load = () =>
    Promise.all([
      get("policy"),
      all("policy/presets"),
      all("policy/thresholds"),
      get("zones"),
      get("options"),
    ]);
  return [
    heading("Settings", { tools: link("Audit log", "#/audit") }),
    loaded(signal, load, ([current, presets, thresholds, zoneSet, options]) => {
      /** @type {Record<string, [title: string, about: string, content: Child]>} */
      const sections = {
        fleet: [
          "Time and ranking",
          "The zone of every date here, and how much driving a rank needs.",
          timeAndRanking(options),
        ],
        seat: [
          "Driver's seat",
          "For each vehicle with none of its own. A change corrects earlier recordings too.",
          usualSeat(options),
        ],
        policy: [
          "Policy",
          "When a look away, shut eyes, a phone, smoking or an undone belt becomes an event.",
          policy(current, presets, thresholds),
        ],
        zones: [
          "Zones",
          "The places that glances are counted under. The rules always know every place.",
          zones(zoneSet),
        ],
        checks: [
          "Spot checks",
          "A random few of refuted alarms and near misses go to review, to measure what is missed.",
          spotChecks(options),
        ],
        retention: [
          "Retention",
          "What is kept, and for how long. You see what a change would delete before it does.",
          retention(options),
        ],
        drivers: [
          "A driver's records",
          "Hand a driver all that is stored about them, or erase it.",
          oneDriver(),
        ],
        groups: [
          "Groups",
          "Depots, cities or teams. Put drivers and vehicles in them on their own pages.",
          groups(signal),
        ],
        people: [
          "Sign-in",
          "People sign in through your OpenID Connect provider, and verdicts bear their names.",
          people(signal, me),
        ],
        keys: [
          "Keys",
          "Each vehicle and program should have its own, since the audit log names the key.",
          keys(signal, me),
        ],
        webhooks: ["Webhooks", "Signed messages to your own systems.", webhooks(signal)],
      };
      if (id) setTimeout(() => document.getElementById(id)?.scrollIntoView(), 200);
      return Object.entries(sections).map(([name, [title, about, content]]) =>
        h(
          "div.section",
          { id: name },
          h("div.title", h("h2", title), h("p", about)),
          card(null, content),
        ),
      );
    }),
  ];
}
