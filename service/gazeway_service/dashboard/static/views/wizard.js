// Guided calibration, for a driver alone in a parked car. They cannot watch the screen, so it speaks.

import { get, path } from "../api.js";
import { cabin } from "../charts.js";
import { fill, h, pause } from "../dom.js";
import { words } from "../format.js";
import { beep, cameraView } from "../monitor.js";
import { badge, cameraFields, card, form, heading, table } from "../parts.js";
import { openCamera, publish } from "../publisher.js";
import { cabinOf } from "./live.js";

const TIMING = { lead_seconds: 3, seconds: 2.5 };

function speak(text) {
  globalThis.speechSynthesis?.cancel();
  globalThis.speechSynthesis?.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en" }));
}

function report({ quality, error }, begin, finish) {
  const again = h("button.btn.btn-outline-primary", { onclick: () => begin() }, "Start again");
  if (error) return [h("p.alert.alert-danger", error), again];
  const redo = (zone) => h("button.btn.btn-sm.btn-outline-primary", { onclick: () => begin([zone]), "aria-label": `Redo ${words(zone)}` }, "Redo");
  return [
    table(["Zone", "Result", "Action"], Object.entries(quality.zones).map(([zone, { problem }]) =>
      [words(zone), problem ? [badge("Redo", "warning"), words(problem)] : badge("Good", "success"), redo(zone)])),
    h("div.d-flex.gap-2.mt-3", h("button.btn.btn-primary", { onclick: finish }, "Finish"), again),
  ];
}

export default function wizard({ signal, id }) {
  const area = h("div");

  async function start({ driver, ...options }) {
    const [[layout, seat], { zones }] = await Promise.all([cabinOf(options), get("zones")]);
    const media = await openCamera(signal), camera = cameraView(media), diagram = cabin(layout, seat);
    const prompt = h("p.prompt.mb-1", { role: "status" }, "Connecting…"), count = h("p.fs-5"), below = h("div");
    const names = zones.map((zone) => zone.name).filter((name) => name !== "other");
    let stage = "waiting", turn = 0;

    function begin(only) {
      stage = "running";
      fill(below, diagram);
      tell({ type: "calibrate", zones: only ?? names, redo: !!only, ...TIMING });
    }

    async function ask({ zone, index, count: total, lead_seconds: lead }) {
      const mine = ++turn, text = `Look at the ${words(zone).toLowerCase()}`;
      fill(prompt, text);
      diagram.light(zone);
      speak(text);
      for (let left = lead; left > 0 && mine === turn; left--) {
        fill(count, `Zone ${index + 1} of ${total}. Measuring in ${left}…`);
        await pause(1000);
      }
      if (mine !== turn || signal.aborted) return;
      fill(count, `Zone ${index + 1} of ${total}. Hold your gaze.`);
      beep(700);
    }

    function settle(next, text, content) {
      stage = next;
      turn++;
      fill(prompt, text);
      fill(count);
      fill(below, content);
      below.querySelector(".btn-primary")?.focus();
    }

    function onMessage(message) {
      if (message.type === "state") {
        tell({ speed_kmh: 0 }); // so that none of this counts as driving
        camera.show(message);
        if (stage !== "waiting") return;
        if (message.face) settle("ready", "Ready when you are", h("button.btn.btn-primary.btn-lg", { onclick: () => begin() }, "Begin"));
        else if (!prompt.textContent.startsWith("Sit")) fill(prompt, "Sit so that the camera sees your face");
      } else if (message.type === "prompt") {
        ask(message);
      } else if (message.type === "calibration" || message.type === "error") {
        const { quality } = message, finish = () => { location.hash = path`#/drivers/${driver}`; };
        const text = !quality ? "That did not work" : quality.redo.length ? "Saved, but some zones are worth redoing" : "Saved. All zones are good";
        speak(text);
        settle("done", text, report({ quality, error: message.error ?? message.detail }, begin, finish));
      }
    }

    const tell = publish({ media, driver, options, signal, onMessage, onProblem: (text) => settle("waiting", text) });
    signal.addEventListener("abort", () => globalThis.speechSynthesis?.cancel());
    fill(area, h("div.row.gx-3", h("div.col-lg-7", card(null, prompt, count, below)), h("div.col-lg-5", card(null, camera))));
  }

  return [heading("Calibrate"), fill(area, card(null,
    h("ol", h("li", "Park the car, and turn up the volume."), h("li", "Use the camera that films you when you drive, in its usual place."),
      h("li", "Look at each place that the voice names, as you would while driving, until it names the next.")),
    form("Start the camera", cameraFields(id), start)))];
}
