// Exporting and erasing a driver, and the link to their own page.

import { all, download, get, path, send } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { count } from "./format.js";
import { action, field } from "./forms.js";
import { hint, line, list, secret, small } from "./parts.js";
import { loaded, SELDOM } from "./region.js";
import { confirmed, HOLDINGS, losses, remover } from "./removal.js";
import { when } from "./time.js";

/** @param {string} id */
export function exportDriver(id) {
  return download(path("drivers/{driver_id}/export", id), `${id}.zip`);
}

/**
 * Resolves to whether they were erased.
 * @param {string} id
 * @param {string | null} [name]
 */
export async function eraseDriver(id, name) {
  const holdings = await get(path("drivers/{driver_id}/holdings", id));
  const lost = losses(holdings, HOLDINGS);
  const withheld = holdings.withheld_recordings;
  const typed = h("input", { required: true, autocomplete: "off" });
  return confirmed(
    `Erase ${name ?? id}?`,
    "Erase for good",
    [
      lost
        ? ["This cannot be undone. It deletes the driver, with:", lost]
        : h("p", "This deletes the driver, who has no records."),
      withheld > 0 &&
        h(
          "p",
          `${count(withheld, "recording is", "recordings are")} theirs only by a guess at the `,
          "time zone, and so will be held back until that is set.",
        ),
      field(`Type their id, ${id}, to confirm`, typed),
    ],
    () => {
      if (typed.value.trim() !== id) throw new Error("That is not their id.");
      return send("DELETE", path("drivers/{driver_id}", id));
    },
  );
}

/**
 * @param {AbortSignal} signal
 * @param {string} id
 */
export function driverLinks(signal, id) {
  const url = path("drivers/{driver_id}/links", id);
  const made = h("p.mb-0.mt-2", { role: "status" });
  /** @param {Api.LinkInfo} item */
  const revoke = (item) =>
    remover(
      "Revoke",
      `the link of ${when(item.created_at)}`,
      () => "Whoever has it can no longer open the driver's page.",
      () => send("DELETE", path("links/{link_id}", item.id)).then(() => fill(made)),
    );
  const region = loaded(
    signal,
    () => all(url),
    (items) =>
      list(items.map((item) => line(small(`Works until ${when(item.expires_at)}`), revoke(item)))),
    SELDOM,
  );
  return [
    region,
    action("Make a link", async () => {
      announce(made, secret("link", (await send("POST", url, {})).url));
      await region.refresh();
    }),
    made,
    hint(
      "It opens their own score, events and coaching notes, and lets them dispute an event. " +
        "Send it as you would a password.",
    ),
  ];
}
