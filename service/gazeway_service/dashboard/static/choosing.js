// Drivers, vehicles and groups exist from first use, so a slip of the fingers would make one.

import { h } from "./dom.js";
import { check, dialog } from "./forms.js";
import { everyOne } from "./names.js";
import { small } from "./parts.js";

const MOST_OFFERED = 8;

/** @param {string} text */
function folded(text) {
  return text.toLowerCase().replace(/[\s\p{Pd}]/gu, "");
}

/**
 * The id that is meant by what was typed. It asks, unless that is an id which exists.
 * @param {"driver" | "vehicle" | "group"} kind
 * @param {string} text
 * @param {"ask" | "expected" | "refused"} [aNewOne] One that is `expected` is asked about only if
 *   it is like one that exists.
 */
export async function meant(kind, text, aNewOne = "ask") {
  const typed = text.trim();
  const known = await everyOne(kind);
  if (known.some(({ id }) => id === typed)) return typed;
  const part = folded(typed);
  const alike = known
    .filter(({ id, name }) => folded(`${id}/${name ?? ""}`).includes(part))
    .sort((a, b) => a.id.length - b.id.length)
    .slice(0, MOST_OFFERED);
  const missing = `There is no ${kind} with the id “${typed}”`;
  if (!alike.length && aNewOne === "expected") return typed;
  if (!alike.length && aNewOne === "refused") throw new Error(`${missing}, or with that name.`);

  const options = alike.map(({ id, name }) => [id, name ? `${name} (${id})` : id]);
  if (aNewOne !== "refused") options.push([typed, `A new ${kind}, “${typed}”`]);
  const content = alike.length
    ? h(
        "fieldset",
        h("legend.mb-2", "Which do you mean?"),
        options.map(([value, label]) =>
          h("label.check", h("input", { type: "radio", name: "id", value, required: true }), label),
        ),
      )
    : h("p", `Check its spelling, or add it as a new ${kind}.`);
  let chosen = typed;
  const label = alike.length ? "Go on" : `Add the ${kind}`;
  const answered = await dialog(missing, label, content, ({ id = typed }) => {
    chosen = id;
  });
  if (!answered) throw new Error("Nothing was changed.");
  return chosen;
}

/**
 * A box to tick for each group that exists. `read` gives the ids of those that are ticked.
 * @param {string} label
 * @param {{id: string, name?: string | null}[]} groups
 * @param {string[]} [chosen]
 */
export function groupChoice(label, groups, chosen = []) {
  const boxes = groups.map(({ id, name }) => check(name ?? id, `group/${id}`, chosen.includes(id)));
  const element = h(
    "fieldset.field",
    h("legend", label),
    boxes.length ? h("div.options", boxes) : small("There are none yet. Add them under Settings."),
  );
  const read = () =>
    groups.filter((_, n) => boxes[n].querySelector(":checked")).map(({ id }) => id);
  return Object.assign(element, { read });
}
