// Guided calibration, for a driver alone in a parked car.
// They cannot watch the screen, so it speaks.

import { href } from "../address.js";
import { get } from "../api.js";
import { cabin } from "../charts/cabin.js";
import { fill, h, pause } from "../dom.js";
import { words } from "../format.js";
import { form } from "../forms.js";
import { beep, cabinOf, cameraFields, cameraView, settled, whyUnknown } from "../monitor.js";
import { badge, card, columns, heading, hint, table } from "../parts.js";
import { openCamera, publish } from "../publisher.js";

const TIMING = { lead_seconds: 3, seconds: 2.5 };
const SEEN = 0.25; // of a zone's frames. The server needs 0.7 s of the 2.5.

/** @param {string} text */
const spoken = (text) => text.replaceAll("`", "").replaceAll("_", " ");
/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} [look]
 */
const button = (label, onclick, look = "btn-quiet") => h(`button.btn.${look}`, { onclick }, label);

/** @param {string} text */
function speak(text) {
  globalThis.speechSynthesis?.cancel();
  globalThis.speechSynthesis?.speak(
    Object.assign(new SpeechSynthesisUtterance(text), { lang: "en" }),
  );
}

/**
 * @param {Api.Quality | null} quality
 * @param {string | null} error
 * @param {(only?: string[]) => void} begin
 * @param {() => void} finish
 */
function report(quality, error, begin, finish) {
  const again = button("Start again", () => begin());
  if (!quality) return [h("p.alert.alert-danger", spoken(error ?? "")), again];
  /** @param {string} zone */
  const redo = (zone) =>
    h(
      "button.btn.btn-sm.btn-quiet",
      { onclick: () => begin([zone]), "aria-label": `Redo ${words(zone)}` },
      "Redo",
    );
  return [
    table(
      ["Zone", "Result", "Action"],
      Object.entries(quality.zones).map(([zone, { problem }]) => [
        words(zone),
        problem ? [badge("Redo", "warning"), words(problem)] : badge("Good", "success"),
        redo(zone),
      ]),
    ),
    h("div.tools.mt-3", button("Finish", finish, "btn-primary"), again),
  ];
}

/** @param {Context} context */
export default function wizard({ signal, id, can }) {
  const area = h("div");

  /** @param {Texts} values */
  async function start(values) {
    const { driver, ...options } = can("read") ? await settled(values) : values;
    const leaving = new AbortController();
    const open = AbortSignal.any([signal, leaving.signal]);
    const [{ layout, seat }, { zones }] = await Promise.all([cabinOf(options), get("zones")]);
    const media = await openCamera(open);
    const camera = cameraView(media);
    const diagram = cabin(layout, seat);
    const prompt = h("p.prompt.mb-1", { role: "status" }, "Connecting…");
    const count = h("p.larger");
    const below = h("div");
    const trouble = h("div");
    const names = zones.map((zone) => zone.name).filter((name) => name !== "other");
    let stage = "waiting";
    let turn = 0;
    /** @type {AbortController | undefined} */
    let stream;
    /** @type {ReturnType<typeof publish>} */
    let tell;
    /** @type {{zone: string, states: Api.State[]} | null | undefined} */
    let measured;

    /**
     * The server knows no way to stop its prompts, so a fresh stream takes the place of that one.
     */
    function connect() {
      stream?.abort();
      stream = new AbortController();
      tell = publish({
        media,
        driver,
        options,
        calibrating: true,
        signal: AbortSignal.any([open, stream.signal]),
        onMessage,
        onProblem: (text) => settle("waiting", text),
      });
    }

    /** @param {string[]} [only] */
    function begin(only) {
      stage = "running";
      measured = null;
      fill(trouble);
      fill(below, diagram);
      tell({ type: "calibrate", zones: only ?? names, redo: !!only, ...TIMING });
    }

    /**
     * Says at once that the zone just measured was not seen. Every zone is measured from the road,
     * so that one ends the run.
     */
    function lost() {
      if (!measured) return false;
      const { zone, states } = measured;
      const seen = states.filter((state) => state.gaze && state.zone !== "eyes_closed");
      if (seen.length > SEEN * states.length) return false;
      if (zone !== "road") {
        trouble.append(
          hint(`You were not seen looking at the ${spoken(zone)}. You can redo it at the end.`),
        );
        return false;
      }
      const why = whyUnknown(states.findLast((state) => state.reason)?.reason).replace(/\.?$/, ".");
      fill(
        trouble,
        h(
          "p.alert.alert-danger",
          `You were not seen looking at the road, so nothing was saved. ${why}`,
        ),
      );
      speak("You were not seen looking at the road. Check the camera, and begin again.");
      settle("waiting", "That did not work");
      connect();
      return true;
    }

    /** @param {Extract<Api.Message, {type: "prompt"}>} asked */
    async function ask({ zone, index, count: total, lead_seconds: lead }) {
      if (lost()) return;
      const mine = ++turn;
      const text = `Look at the ${spoken(zone)}`;
      measured = null;
      fill(prompt, text);
      diagram.light(zone);
      speak(text);
      for (let left = lead; left > 0 && mine === turn; left--) {
        fill(count, `Zone ${index + 1} of ${total}. Measuring in ${left}…`);
        await pause(1000);
      }
      if (mine !== turn || open.aborted) return;
      measured = { zone, states: [] };
      fill(count, `Zone ${index + 1} of ${total}. Hold your gaze.`);
      beep(700);
    }

    /**
     * @param {string} next
     * @param {string} text
     * @param {Child} [content]
     */
    function settle(next, text, content) {
      stage = next;
      turn++;
      measured = null;
      fill(prompt, text);
      fill(count);
      fill(below, content);
      /** @type {HTMLElement | null} */ (below.querySelector(".btn-primary"))?.focus();
    }

    /** @param {Api.Message} message */
    function onMessage(message) {
      if (message.type === "state") {
        camera.show(message);
        measured?.states.push(message);
        if (stage !== "waiting") return;
        const wait =
          message.reason === "no_frames"
            ? whyUnknown("no_frames")
            : "Sit so that the camera sees your face";
        if (message.face)
          settle(
            "ready",
            "Ready when you are",
            button("Begin", () => begin(), "btn-primary.btn-lg"),
          );
        else if (prompt.textContent !== wait) fill(prompt, wait);
      } else if (message.type === "prompt") {
        ask(message);
      } else if (message.type === "calibration" || message.type === "error") {
        const { quality, error } =
          message.type === "error" ? { quality: null, error: message.detail } : message;
        const finish = () => {
          location.hash = href("drivers", driver);
        };
        const text = !quality
          ? "That did not work"
          : quality.redo.length
            ? "Saved, but some zones are worth redoing"
            : "Saved. All zones are good";
        speak(text);
        fill(trouble);
        settle("done", text, report(quality, error, begin, finish));
      }
    }

    connect();
    open.addEventListener("abort", () => globalThis.speechSynthesis?.cancel());
    const cancel = button(
      "Cancel",
      () => {
        leaving.abort();
        fill(area, setup);
      },
      "btn-quiet.mt-3",
    );
    fill(area, columns(card(null, prompt, count, trouble, below), card(null, camera, cancel)));
  }

  const setup = card(
    null,
    h(
      "ol",
      h("li", "Park the car, and turn up the volume."),
      h("li", "Use the camera that films you when you drive, in its usual place."),
      h(
        "li",
        "Look at each place that the voice names, as you would while driving, until it " +
          "names the next.",
      ),
    ),
    form("Start the camera", cameraFields(id, can("read")), start),
  );
  return [
    heading("Calibrate", { below: "About a minute, and only the calibration is kept" }),
    fill(area, setup),
  ];
}
