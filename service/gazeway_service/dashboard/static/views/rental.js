import { hrefCarrying } from "../address.js";
import { get, path, send } from "../api.js";
import { assign } from "../assigning.js";
import { eventList } from "../events.js";
import { underWay } from "../filters.js";
import { count, span, sum } from "../format.js";
import { action } from "../forms.js";
import { oneNamed, whoAndWhere } from "../names.js";
import { card, columns, empty, heading } from "../parts.js";
import { loaded, paged, refreshAll, SOMETIMES } from "../region.js";
import { confirmed } from "../removal.js";
import { factorList, scoreSummary } from "../scores.js";
import { stretch } from "../time.js";

/** @param {Context} context */
export default function rental({ signal, id, can }) {
  const url = path("assignments/{assignment_id}", id);
  const load = () =>
    Promise.all([
      get(url).then(oneNamed),
      get(path("assignments/{assignment_id}/distraction", id)).then((scored) => ({
        ...scored,
        now: null,
      })),
    ]);
  return loaded(
    signal,
    load,
    ([item, scored]) => {
      const name = item.reference ?? `${item.driver_name} in ${item.vehicle_id}`;
      const period = stretch(item.from, item.to);
      const edit = async () => {
        if (await assign(`Correct ${name}`, item)) await refreshAll();
      };
      const remove = async () => {
        const events = count(sum(Object.values(scored.events)), "event");
        const text = [
          `${span(scored.observed_seconds)} of driving and ${events} `,
          `will leave the score of ${item.driver_name} and become unassigned, `,
          "apart from clips that were sent with a driver's name.",
        ];
        if (await confirmed(`Delete ${name}?`, "Delete", text, () => send("DELETE", url)))
          location.hash = hrefCarrying("rentals");
      };
      const events = paged(
        signal,
        (cursor) => get("events", { assignment_id: id, limit: 15, cursor }),
        (items) => (items.length ? eventList(items, { who: false }) : empty("review", "No events")),
      );
      return [
        heading(name, {
          above: ["Rentals", hrefCarrying("rentals")],
          below: [whoAndWhere(item), ` · ${period}`],
          tools: can("assign") && [action("Correct", edit), action("Delete", remove)],
        }),
        underWay(signal, { vehicle_id: item.vehicle_id }),
        card(
          null,
          scored.score == null
            ? empty(
                "live",
                "No score",
                "No driving has been seen in this time. Its video may be still to come.",
              )
            : scoreSummary(scored, period),
        ),
        columns(
          card("Events", events),
          scored.score != null && card("What makes the score", factorList(scored)),
        ),
      ];
    },
    SOMETIMES,
  );
}
