// What `GET /cameras` says of a vehicle's camera, in words.

import { percent } from "./format.js";
import { badge } from "./parts.js";
import { when } from "./time.js";

/** @type {Record<Api.CameraState["status"], [label: string, tone: Tone, advice?: string]>} */
const STATES = {
  blocked: ["Blocked", "danger", "The lens is covered. Clear it."],
  wrong_seat: [
    "Check the seat",
    "warning",
    "The belt in its clips is on the other side. Check the seat, and whether the picture is mirrored.",
  ],
  badly_aimed: [
    "Badly aimed",
    "warning",
    "The camera seldom sees the driver's face. Check its aim, and the vehicle's seat setting.",
  ],
  too_dark: [
    "Too dark",
    "warning",
    "The picture is too dark to find a face. Check the infrared light.",
  ],
  no_face: [
    "No driver seen",
    "warning",
    "Its agent sees no face just now. If someone is driving, check the aim.",
  ],
  no_picture: [
    "No picture",
    "danger",
    "The agent runs, but its picture is missing or stuck. Check the cable.",
  ],
  silent: [
    "Silent",
    "secondary",
    "Nothing has come from it for a while. " +
      "If the vehicle is in use, check the power and the connection.",
  ],
  unused: ["No recordings", "secondary"],
  ok: ["Working", "success"],
};

/** @param {Api.CameraState} camera */
export function cameraBadge({ status }) {
  const [label, tone] = STATES[status];
  return badge(label, tone);
}

/** @param {Api.CameraState} camera */
export function cameraAdvice({ status }) {
  return STATES[status][2];
}

/** @param {Api.CameraState} camera */
export function cameraNote({ status, coverage, heard_at: heard }) {
  if (status === "badly_aimed" && coverage != null)
    return `Saw the driver ${percent(coverage)} of the time, up to ${when(heard)}`;
  return heard ? `Last heard ${when(heard)}` : "Nothing has arrived yet";
}
