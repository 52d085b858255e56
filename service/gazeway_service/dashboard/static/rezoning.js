// A new time zone moves the clips that a clock dated. It is said before it is saved, and after.

import { h } from "./dom.js";
import { count } from "./format.js";
import { dialog, field, select } from "./forms.js";
import { refreshAll } from "./region.js";

const WHICH_CLIPS = {
  true: "The setting was wrong: move them",
  false: "The clock was really reset: leave them",
};

/** @param {Api.Moved | null | undefined} moved */
function lines(moved) {
  if (!moved) return [];
  /** @type {[number, string][]} */
  const all = [
    [moved.recordings, "Recordings with a new time"],
    [moved.to_other_drivers, "Of those, with another driver or none"],
    [moved.in_doubt, "Of those, with their time in doubt"],
    [moved.assignments, "Shifts that were made by hand and move along"],
    [moved.expired, "Recordings that are too old to move"],
  ];
  return all
    .filter(([number]) => number)
    .map(([number, what]) => `${what}: ${number.toLocaleString("en")}`);
}

/**
 * Asks first if clips would move. Resolves to what to say beside the form.
 * @param {Api.Moved | null | undefined} foreseen
 * @param {(moveClips: boolean) => Promise<{moved?: Api.Moved | null}>} save
 */
export async function saveClock(foreseen, save) {
  let said = "Saved.";
  /** @param {Texts} values */
  const work = async ({ move }) => {
    const done = lines((await save(move === "true")).moved);
    if (done.length) said = `Saved. ${done.join(". ")}.`;
    else if (move === "false") said = "Saved. No recording moved.";
    refreshAll();
  };
  const expected = lines(foreseen);
  if (!expected.length) return work({ move: "true" }).then(() => said);
  const content = [
    h("p.mb-2", "Nothing is saved yet. This would change:"),
    h(
      "ul",
      expected.map((text) => h("li", text)),
    ),
    field(
      "The clips so far",
      select("move", WHICH_CLIPS),
      "Events move with their clips, and keep their verdicts. The old setting moves them back.",
    ),
  ];
  const title = `Move ${count(foreseen?.recordings ?? 0, "recording")}?`;
  if (!(await dialog(title, "Save", content, work))) throw new Error("Nothing was changed.");
  return said;
}
