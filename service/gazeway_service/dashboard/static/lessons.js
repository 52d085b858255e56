// What has been learned from events that were dismissed as wrong.

import { href } from "./address.js";
import { get, path, send } from "./api.js";
import { h } from "./dom.js";
import { count, words } from "./format.js";
import { action } from "./forms.js";
import { named, whoAndWhere } from "./names.js";
import { card, empty, line, list, small } from "./parts.js";
import { paged } from "./region.js";
import { when } from "./time.js";

/** @param {Context} context */
export function lessons({ signal, group, can }) {
  /** @param {string} cursor */
  const load = async (cursor) => {
    const page = await get("lessons", { group, cursor, limit: 10 });
    return { ...page, items: await named(page.items) };
  };
  /** @param {Named<Api.Lesson>} lesson */
  const row = (lesson) => {
    const forget = async () => {
      await send("DELETE", path("lessons/{event_id}", lesson.id));
      await region.refresh();
    };
    return line(
      [
        h("a", { href: href("review", lesson.id) }, words(lesson.type)),
        small(whoAndWhere(lesson)),
        small(lesson.explanation),
        small(
          `${count(lesson.held_back, "event")} held back. `,
          `From ${lesson.taught_by}, until ${when(lesson.expires_at)}`,
        ),
      ],
      can("review") && action("Forget", forget, "btn-quiet.btn-sm", words(lesson.type)),
    );
  };
  /** @param {Named<Api.Lesson>[]} items */
  const draw = (items) => (items.length ? list(items.map(row)) : empty("review", "No lessons"));
  /** @type {Region} */
  const region = paged(signal, load, draw);
  return card(
    {
      title: "Lessons",
      below: "An event like one that was wrong is not raised. Forgetting a lesson raises them",
    },
    region,
  );
}
