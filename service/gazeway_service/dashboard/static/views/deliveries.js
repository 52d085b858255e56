// One webhook's log.

import { get, path, send } from "../api.js";
import { h } from "../dom.js";
import { choice, filterBar } from "../filters.js";
import { count, words } from "../format.js";
import { action } from "../forms.js";
import { badge, card, empty, heading, line, list, small } from "../parts.js";
import { loaded, OFTEN, paged } from "../region.js";
import { when } from "../time.js";
import { replayFailed, webhookBadges } from "./settings/webhooks.js";

/** @type {Record<Api.Delivery["status"], Tone>} */
const TONES = { pending: "info", delivered: "success", failed: "danger" };

/** @param {Context} context */
export default function deliveries({ signal, id, params }) {
  let { status } = params;
  return loaded(
    signal,
    () => get(path("webhooks/{webhook_id}", id)),
    (hook) => {
      /** @param {Api.Delivery} delivery */
      const row = ({ attempts, ...item }) => {
        const last = attempts.at(-1);
        /** @returns {Promise<void>} */
        const replay = () =>
          send(
            "POST",
            path("webhooks/{webhook_id}/deliveries/{delivery_id}/replay", id, item.id),
          ).then(region.refresh);
        return line(
          [
            h("strong.me-2", item.type),
            badge(words(item.status), TONES[item.status]),
            small(when(item.created_at)),
            last &&
              small(
                `${count(attempts.length, "try", "tries")}. The last, on ${when(last.at)}: `,
                last.error ?? `answered ${last.status}`,
              ),
            item.next_attempt_at && small(`Next try ${when(item.next_attempt_at)}`),
          ],
          hook.enabled &&
            action(
              "Replay",
              replay,
              "btn-quiet.btn-sm",
              `${item.type} of ${when(item.created_at)}`,
            ),
        );
      };
      const region = paged(
        signal,
        (cursor) =>
          get(path("webhooks/{webhook_id}/deliveries", id), { status, limit: 25, cursor }),
        (items) =>
          items.length
            ? list(items.map(row))
            : empty(
                "upload",
                status ? "No message matches" : "Nothing sent yet",
                "The log holds 30 days.",
              ),
        { every: OFTEN, main: true },
      );
      const statuses = [
        ["", "Any status"],
        ...Object.keys(TONES).map((name) => [name, words(name)]),
      ];
      return [
        heading("Deliveries", {
          above: ["Settings", "#/settings/webhooks"],
          badges: webhookBadges(hook),
          below: hook.url,
          tools: hook.enabled && action("Replay failed", () => replayFailed(id)),
        }),
        card(
          null,
          filterBar(
            choice("Status", statuses, status, (value) => {
              status = value;
              region.restart({ status });
            }),
          ),
          region,
        ),
      ];
    },
  );
}
