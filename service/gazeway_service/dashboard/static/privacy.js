// Exporting and erasing a driver, and the link to their own page.

import { all, download, get, path, send } from "./api.js";
import { fill, h } from "./dom.js";
import { HOLDINGS, action, confirmed, field, losses, remover } from "./forms.js";
import { hint, line, list, secret, small } from "./parts.js";
import { SELDOM, loaded } from "./region.js";
import { when } from "./time.js";

export function exportDriver(id) {
  return download(path`drivers/${id}/export`, `${id}.zip`);
}

/** Resolves to whether they were erased. */
export async function eraseDriver(id, name) {
  const lost = losses(await get(path`drivers/${id}/holdings`), HOLDINGS);
  const typed = h("input", { required: true, autocomplete: "off" });
  return confirmed(
    `Erase ${name ?? id}?`,
    "Erase for good",
    [
      lost
        ? ["This cannot be undone. It deletes the driver, with:", lost]
        : h("p", "This deletes the driver, who has no records."),
      field(`Type their id, ${id}, to confirm`, typed),
    ],
    () => {
      if (typed.value.trim() !== id) throw new Error("That is not their id.");
      return send("DELETE", path`drivers/${id}`);
    },
  );
}

export function driverLinks(signal, id) {
  const url = path`drivers/${id}/links`,
    made = h("p.mb-0.mt-2", { role: "status" });
  const revoke = (item) =>
    remover(
      "Revoke",
      `the link of ${when(item.created_at)}`,
      () => "Whoever has it can no longer open the driver's page.",
      () => send("DELETE", path`links/${item.id}`).then(() => fill(made)),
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
      fill(made, secret("link", (await send("POST", url, {})).url));
      await region.refresh();
    }),
    made,
    hint(
      "It opens their own score, events and coaching notes, and lets them dispute an event. Send it as you would a password.",
    ),
  ];
}
