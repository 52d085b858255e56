// A random few of what raised nothing, one at a time, so that misses are measured too.

import { href } from "../../address.js";
import { all, get, messageOf, path, send } from "../../api.js";
import { announce, fill, h } from "../../dom.js";
import { count, words } from "../../format.js";
import { action } from "../../forms.js";
import { addMissed } from "../../missed.js";
import { oneNamed, whoAndWhere } from "../../names.js";
import { card, empty, halves, heading, hint, link } from "../../parts.js";
import { loaded } from "../../region.js";
import { shortcuts } from "../../shortcuts.js";
import { stillStrip } from "../../stills.js";
import { when } from "../../time.js";
import { verdictBar } from "./bar.js";

const SAID = { nothing: "nothing happened", missed: "missed", unclear: "cannot tell" };

/** @param {Context} context */
export default function spotChecks({ signal }) {
  /** @type {Set<string>} */
  const skipped = new Set();
  const status = h("div", { role: "status" });
  const waiting = h("span");
  const last = h("span", { role: "status" });
  /** @type {ReturnType<typeof verdictBar> | undefined} */
  let current;
  let leaving = new AbortController();
  let steps = 0;

  async function load() {
    const checks = await all("spot-checks");
    const check = checks.find(({ id }) => !skipped.has(id));
    const url = path("recordings/{recording_id}", check?.recording_id ?? "");
    return {
      check,
      recording: check && (await oneNamed(await get(url))),
      left: checks.length,
      steps,
    };
  }

  /** @param {Work} work */
  async function step(work) {
    leaving.abort();
    try {
      await work();
      fill(status);
    } catch (error) {
      announce(status, h("p.alert.alert-warning.mb-2", messageOf(error)));
    }
    steps++;
    await region.refresh();
    current?.reveal();
  }

  /**
   * @param {Api.Check} check
   * @param {Api.Check["outcome"]} outcome Null takes it back.
   */
  const judge = (check, outcome) =>
    step(async () => {
      await send("PUT", path("spot-checks/{check_id}", check.id), { outcome });
      const undo = action("Undo", () => judge(check, null), "btn-quiet.btn-sm");
      const stays =
        check.outcome === "missed" && " · An event that you added stays until you dismiss it.";
      fill(last, outcome ? [` · The last one: ${SAID[outcome]} `, undo] : stays);
      check.outcome = outcome;
    });

  /**
   * @param {Api.Check} check
   * @param {Named<Api.Recording>} recording
   */
  function showCheck(check, recording) {
    const missed = async () => {
      const around = check.t == null ? null : check.t - 1;
      if (await addMissed(recording, around, true)) await judge(check, "missed");
    };
    leaving = new AbortController();
    current = verdictBar(
      AbortSignal.any([signal, leaving.signal]),
      (onShown) => stillStrip(check.stills, onShown),
      [
        ["n", "Nothing", () => judge(check, "nothing")],
        ["m", "Missed", () => missed().catch((error) => step(() => Promise.reject(error)))],
        ["u", "Cannot tell", () => judge(check, "unclear")],
        ["s", "Skip", () => step(() => skipped.add(check.id))],
      ],
      status,
    );
    const question = check.alarm
      ? `The camera's alarm was “${words(check.alarm)}”, and it was refuted. Did it happen after all?`
      : "This came near a limit, and raised no event. Should it have?";
    return [
      halves(
        card("Evidence", h("p.larger", question), current.evidence),
        card(
          words(check.kind),
          check.alarm && h("p", recording.alarm?.reason),
          h(
            "p",
            whoAndWhere(recording),
            `, ${when(recording.started_at)}. `,
            h("a", { href: href("recordings", recording.id, { t: check.t }) }, "See the recording"),
          ),
          hint("Your answer counts under Accuracy. If it was missed, you can add its event."),
        ),
      ),
      current.bar,
    ];
  }

  /** @param {Awaited<ReturnType<typeof load>>} found */
  function show({ check, recording, left }) {
    current = undefined;
    fill(waiting, `${left} waiting`);
    if (check && recording) return showCheck(check, recording);
    const again = action("Go through them again", () => step(() => skipped.clear()));
    const nothing = left
      ? empty("review", `${count(left, "skipped check is", "skipped checks are")} waiting`, again)
      : empty("review", "No spot check is waiting", link("See the accuracy", "#/accuracy"));
    return [status, card(null, nothing)];
  }

  shortcuts(
    signal,
    (key) => current?.buttonFor(key),
    () => {},
  );
  const region = loaded(signal, load, show);
  return [
    heading("Spot checks", { above: ["Review", "#/review"], below: [waiting, last] }),
    region,
  ];
}
