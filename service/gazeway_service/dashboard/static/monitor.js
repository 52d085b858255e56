// Shows a stream's state: the camera with its gaze arrow, the lit zone, and the alert.

import { get } from "./api.js";
import { cabin } from "./charts/cabin.js";
import { meant } from "./choosing.js";
import { fill, h, svg } from "./dom.js";
import { words } from "./format.js";
import { field, grid, select } from "./forms.js";
import { idInput } from "./names.js";

/** @type {Texts} */
const REASONS = {
  no_frames: "No frames are being analysed. The server may be busy, or have no worker.",
  frozen: "The picture is stuck",
  too_dark: "It is too dark to see the driver",
  camera_blocked: "The lens is covered",
  standing: "The car is standing",
};
/** @type {AudioContext | undefined} */
let audio;

/**
 * @param {string} driver
 * @param {boolean} mayRead
 */
export function cameraFields(driver, mayRead) {
  return grid(
    field(
      "Driver id",
      idInput("driver", { name: "driver", value: driver, required: true }, mayRead),
    ),
    field("Vehicle id (optional)", idInput("vehicle", { name: "vehicle_id" }, mayRead)),
    field(
      "Driver's seat",
      select("seat", { "": "As last known, or left", left: "Left", right: "Right" }),
    ),
  );
}

/**
 * The values of `cameraFields`, with any slip in an id settled.
 * @param {Texts} values
 * @returns {Promise<Texts>}
 */
export async function settled({ driver, vehicle_id: vehicle, ...rest }) {
  return {
    ...rest,
    driver: await meant("driver", driver, "expected"),
    vehicle_id: vehicle && (await meant("vehicle", vehicle)),
  };
}

/**
 * The cabin that a stream will get, and its seat. A key that cannot read gets one with no zones.
 * @param {{seat?: string, vehicle_id?: string | null}} stream
 * @param {boolean} [mayRead]
 */
export async function cabinOf({ seat, vehicle_id: vehicle }, mayRead = true) {
  if (!mayRead) return { layout: { zones: [], cells: [] }, seat };
  const known = !seat && vehicle ? (await get("vehicles", { search: vehicle })).items : [];
  const side = seat || known.find(({ id }) => id === vehicle)?.seat || "left";
  return { layout: await get("zones/layout", { seat: side }), seat: side };
}

/** @param {string | null | undefined} reason */
export function whyUnknown(reason) {
  return REASONS[reason ?? ""] ?? "The driver cannot be seen";
}

/** @param {number} hertz */
export function beep(hertz) {
  audio ??= new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: hertz });
  tone.connect(new GainNode(audio, { gain: 0.25 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.18);
}

/**
 * As in a mirror, which is how people expect to see themselves.
 * @param {MediaStream} media
 */
export function cameraView(media) {
  const video = h("video.screen", {
    autoplay: true,
    playsinline: true,
    "aria-label": "Your camera",
  });
  Object.assign(video, { srcObject: media, muted: true });
  const overlay = svg("svg", { "aria-hidden": "true" });
  /** @param {Api.State} state */
  const show = ({ face, gaze }) => {
    const { videoWidth: width, videoHeight: height } = video;
    overlay.setAttribute("viewBox", `0 0 ${width} ${height}`);
    if (!face) return fill(overlay);
    const [x, y, side] = [face[0] * width, face[1] * height, face[2] * width];
    const box = svg("rect", {
      x: x - side / 2,
      y: y - side / 2,
      width: side,
      height: side,
      rx: side / 8,
    });
    if (!gaze) return fill(overlay, box);
    const [across, up] = [gaze.yaw, gaze.pitch].map(
      (angle) => -1.5 * side * Math.sin((angle * Math.PI) / 180),
    );
    const degrees = (Math.atan2(up, across) * 180) / Math.PI;
    const turn = `translate(${x} ${y - side / 6}) rotate(${degrees})`;
    const barb = side / 14;
    const d = `M0 0H${Math.hypot(across, up)}m${-barb} ${-barb}l${barb} ${barb}l${-barb} ${barb}`;
    return fill(overlay, box, svg("path", { d, transform: turn }));
  };
  return Object.assign(h("div.mirror", video, overlay), { show });
}

/**
 * @param {{layout: Api.GazeMap, seat?: string}} cabin
 * @param {{sound: boolean}} options
 */
export function stateView({ layout, seat }, { sound }) {
  const banner = h("p.alert.fw-semibold", { role: "status" });
  const zone = h("p.prompt.mb-2");
  const diagram = cabin(layout, seat);
  let sounded = 0;

  /**
   * @param {string} text
   * @param {Tone} tone
   */
  function say(text, tone) {
    if (banner.textContent === text) return;
    banner.className = `alert fw-semibold alert-${tone}`;
    fill(banner, text);
  }

  /** @param {string} text */
  const idle = (text) => {
    say(text, "secondary");
    fill(zone);
    diagram.light(null);
  };
  /** @param {Api.State} state */
  const show = ({ alert, calibration, direction, reason, zone: name }) => {
    if (alert) say(`Alert, level ${alert.level} of 3: ${words(alert.type)}`, "danger");
    else if (reason && reason !== "blink") say(whyUnknown(reason), "secondary");
    else
      say(
        calibration === "provisional" ? "No alert. Still learning where the road is." : "No alert",
        "success",
      );
    fill(zone, words(name), reason && h("small", ` (${words(reason).toLowerCase()})`));
    diagram.light(name, direction);
    if (sound && alert && Date.now() - sounded > 1200 / alert.level) {
      sounded = Date.now();
      beep(600 + 200 * alert.level);
    }
  };
  return Object.assign(h("div", banner, zone, diagram), { idle, show });
}
