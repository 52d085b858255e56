// A new time zone moves the clips that a clock dated, which is said before it is saved and after.
// A new seat has clips judged again, which is said after.

import { h } from "./dom.js";
import { count } from "./format.js";
import { dialog, field, select } from "./forms.js";
import { refreshAll } from "./region.js";

export const SEATS = { left: "Left", right: "Right" };
const WHICH_CLIPS = {
  true: "The setting was wrong: move them",
  false: "The clock was really reset: leave them",
};

/** @typedef {{moved?: Api.Moved | null, reseated?: Api.Reseated | null}} Effects */

/** @param {Effects} effects */
function lines({ moved, reseated }) {
  /** @type {[number | undefined, string][]} */
  const all = [
    [moved?.recordings, "Recordings with a new time"],
    [moved?.to_other_drivers, "Of those, with another driver or none"],
    [moved?.in_doubt, "Of those, with their time in doubt"],
    [moved?.assignments, "Shifts that were made by hand and move along"],
    [moved?.expired, "Recordings that are too old to move"],
    [reseated?.corrected, "Recordings judged again for this seat"],
    [
      reseated?.to_send_again,
      "Recordings with another face in this seat, which count for nobody until sent again",
    ],
  ];
  return all
    .filter(([number]) => number)
    .map(([number, what]) => `${what}: ${number?.toLocaleString("en")}`);
}

/**
 * Asks first if clips would move. Resolves to what to say beside the form.
 * @param {Api.Moved | null | undefined} foreseen
 * @param {(moveClips: boolean) => Promise<Effects>} save
 */
export async function saveClock(foreseen, save) {
  let said = "Saved.";
  /** @param {Texts} values */
  const work = async ({ move }) => {
    const done = lines(await save(move === "true"));
    if (done.length) said = `Saved. ${done.join(". ")}.`;
    else if (move === "false") said = "Saved. No recording moved.";
    refreshAll();
  };
  const expected = lines({ moved: foreseen });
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
