// What an import asks before it can go on. Each answer becomes a part of the next preview's query.

import { h } from "../dom.js";
import { count } from "../format.js";
import { field, form, grid, select } from "../forms.js";
import { hint } from "../parts.js";

/**
 * @typedef {Record<string, string | string[]>} Answers
 * @typedef {(more: Answers) => Promise<void>} Answer
 * @typedef {{label: string, needed?: boolean, timed?: boolean}} Column
 * @typedef {object} Refusal
 * @property {string} detail
 * @property {string} [question]
 * @property {string[]} [header]
 * @property {Record<string, string[]>} [columns]
 * @property {Record<string, number>} [statuses]
 * @property {string[]} [sheets]
 * @property {{kind: string, id: string, like: string[]}[]} [similar_ids]
 * @property {import("./clashes.js").Clash[]} [clashes]
 */

export const UNITS = { kmh: "km/h", mph: "mph", mps: "m/s", knots: "knots" };
const AGAIN = "Preview again";
const REMEMBERED = "Once the file is imported, this is remembered for files with the same header.";

/**
 * @param {string} name
 * @param {[string, string][]} choices
 */
function choice(name, choices) {
  const control = select(name, [["", "Choose…"], ...choices]);
  control.required = true;
  return control;
}

/**
 * @param {string} title
 * @param {Child} content
 * @param {(values: Texts) => Promise<void>} answer
 */
function question(title, content, answer) {
  return [h("h3", { role: "status" }, title), form(AGAIN, content, answer)];
}

/**
 * Null for a refusal that asks nothing.
 * @param {Refusal} refusal
 * @param {Answer} answer
 */
export function ask(refusal, answer) {
  switch (refusal.question) {
    case "statuses":
      return statuses(refusal.statuses ?? {}, answer);
    case "similar_ids":
      return similarIds(refusal.similar_ids ?? [], answer);
    case "sheet": {
      const sheets = choice(
        "sheet",
        (refusal.sheets ?? []).map((name) => [name, name]),
      );
      return question("Which sheet is to be read?", field("Sheet", sheets), answer);
    }
    case "unit": {
      const units = choice("unit", Object.entries(UNITS));
      return question("In which unit are the speeds?", field("Unit", units), answer);
    }
    case "references": {
      const meanings = choice("references", [
        ["reused", "New bookings: references are used again"],
        ["unique", "The same bookings, which have moved"],
      ]);
      const title = "Most rows have the reference of a booking on another day";
      return question(title, field("These rows are", meanings, REMEMBERED), answer);
    }
    default:
      return null;
  }
}

/**
 * @param {Record<string, number>} unknown
 * @param {Answer} answer
 */
function statuses(unknown, answer) {
  const names = Object.keys(unknown);
  const fields = names.map((name, index) =>
    field(
      `“${name}”, in ${count(unknown[name], "row")}`,
      choice(`${index}`, [
        ["driven", "Driven"],
        ["cancelled", "Not driven"],
      ]),
    ),
  );
  const content = [grid(...fields), h("div.mb-3", hint(REMEMBERED))];
  return question("What do these statuses mean?", content, (values) =>
    answer({
      driven: names.filter((_, index) => values[index] === "driven"),
      cancelled: names.filter((_, index) => values[index] === "cancelled"),
    }),
  );
}

/**
 * @param {NonNullable<Refusal["similar_ids"]>} doubts
 * @param {Answer} answer
 */
function similarIds(doubts, answer) {
  const lines = doubts.map(({ kind, id, like }) =>
    h("li.long", `The ${kind} “${id}” is like “${like.join("” and “")}”`),
  );
  /** @type {[string, string][]} */
  const meanings = [["different", "Different ones: add them"]];
  if (doubts.every(({ like }) => like.length === 1))
    meanings.unshift(["same", "The same: always match such ids"]);
  const help = "If only some are the same, correct those in the file.";
  return question(
    "Some ids differ only by letter case, spaces or dashes",
    [h("ul.my-2", lines), field("These are", choice("similar_ids", meanings), help)],
    answer,
  );
}

/**
 * Which column is which. Only what is changed here is sent.
 * @param {Record<string, Column>} wanted
 * @param {Pick<Refusal, "header" | "columns" | "question">} table
 * @param {Answer} answer
 */
export function columnChoices(wanted, { header = [], columns = {}, question: asked }, answer) {
  if (!header.length) return null;
  /** @type {[string, string][]} */
  const titles = header.map((title) => [title, title]);
  const fields = Object.entries(wanted).flatMap(([name, { label, needed, timed }]) => {
    const [first, second] = columns[name] ?? [];
    const main = select(name, [["", needed ? "Choose…" : "None"], ...titles], first);
    main.required = Boolean(needed);
    const clock = select(`${name}-clock`, [["", "In the same column"], ...titles], second);
    return [field(label, main), timed && field(`${label}: time of day`, clock)];
  });
  /** @param {Texts} values */
  const submit = (values) =>
    answer({
      column: Object.keys(wanted).flatMap((name) => {
        const chosen = [values[name], values[`${name}-clock`]].filter(Boolean);
        // A column that was asked about may have several candidates, which "None" must rule out.
        const open = asked === "columns" && !columns[name];
        const shown = (columns[name] ?? []).slice(0, wanted[name].timed ? 2 : 1);
        if (!open && `${chosen}` === `${shown}`) return [];
        return (chosen.length ? chosen : [""]).map((title) => `${name}:${title}`);
      }),
    });
  const content = [grid(...fields), h("div.mb-3", hint(REMEMBERED))];
  if (asked === "columns") return question("Which column is which?", content, submit);
  const again = form(AGAIN, content, submit, { look: "btn-quiet" });
  return h("details.mt-3", h("summary.mb-3", "Which column is which"), again);
}
