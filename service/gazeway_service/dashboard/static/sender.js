// Sends clips one at a time. It outlives the view, so that they go on while other pages are open.

import { ApiError, path, send, session } from "./api.js";
import { Card, patiently, sendBytes } from "./card.js";
import { checksum } from "./checksum.js";

const STORED = "gazeway-uploads";
const MOST_KEPT = 1000;
const PART_BYTES = 2 ** 22;
const UNSENT = ["waiting", "sending"];

/**
 * @typedef {object} Drop A video that was dropped in this tab.
 * @property {string} name
 * @property {Texts} target
 * @property {"waiting" | "sending" | "sent" | "corrected" | "known" | "left" | "failed"} state
 * @property {string} [why] It was left out, or failed.
 * @property {boolean} [final] Whether trying again would not help.
 * @property {number} [share] Of it that is sent.
 * @property {string} [recording]
 */

/**
 * Clips dropped in this tab, by recording. The server keeps no video.
 * @type {Map<string, string>}
 */
export const localVideos = new Map();
/** @type {WeakMap<Drop, {card: Card, planned: Api.PlannedFile}>} */
const sources = new WeakMap();
let queue = Promise.resolve();
let unfinished = 0;

/**
 * A reload keeps the rows, but not the files.
 * @type {Drop[]}
 */
export const drops = JSON.parse(sessionStorage.getItem(STORED) ?? "[]");
for (const drop of drops.filter(({ state }) => UNSENT.includes(state))) {
  drop.state = "failed";
  drop.why = "The page was reloaded before it was sent. Drop it again.";
}

addEventListener("beforeunload", (event) => {
  if (unfinished) event.preventDefault();
});
addEventListener("pagehide", () => {
  if (session.key) sessionStorage.setItem(STORED, JSON.stringify(drops.slice(-MOST_KEPT)));
});

/**
 * @param {Drop} drop
 * @param {Partial<Drop>} change
 */
function update(drop, change) {
  Object.assign(drop, change);
  dispatchEvent(new Event("drops"));
}

/**
 * Or a card that was dropped for one fleet would go on to the next.
 * @param {string | null} key
 */
function checkKey(key) {
  if (key !== session.key) throw new ApiError("You have signed in with another key.");
}

/**
 * As `gazeway upload` does: describe it, send what the server lacks, and describe it again.
 * @param {Drop} drop
 * @param {string | null} key
 */
async function deliver(drop, key) {
  const source = sources.get(drop);
  const file = source?.card.files.get(source.planned.path);
  if (!source || !file) return;
  update(drop, { state: "sending", share: 0 });
  let { planned } = source;
  if (planned.fate !== "to send") [planned] = await source.card.plan([planned.path]);
  if (planned.fate !== "to send") throw new ApiError(planned.reason, 422);
  const { vehicle, driver, seat, mirrored } = drop.target;
  const about = {
    ...planned.details,
    file_name: planned.details?.file_name ?? file.name,
    size: file.size,
    vehicle_id: vehicle || null,
    driver_id: driver || null,
    seat: seat || null,
    mirrored: mirrored ? true : null,
  };
  const url = path("imports/{sha256}", await checksum(file));
  const describe = () =>
    patiently(() => {
      checkKey(key);
      return send("PUT", url, about);
    });
  let answer = await describe();
  if (answer.state === "wanted") {
    for (let at = answer.received ?? 0; at < file.size; at += PART_BYTES) {
      checkKey(key);
      update(drop, { share: at / file.size });
      await sendBytes("PATCH", `${url}?offset=${at}`, file.slice(at, at + PART_BYTES));
    }
    answer = await describe();
  }
  if (!answer.recording) throw new ApiError("It changed while it was being sent.");
  localVideos.set(answer.recording.id, URL.createObjectURL(file));
  const state = answer.changed?.length ? "corrected" : answer.state === "sent" ? "sent" : "known";
  update(drop, { state, recording: answer.recording.id });
}

/**
 * One that the plan left out is sent all the same.
 * @param {Drop} drop
 */
export function enqueue(drop) {
  const { key } = session;
  unfinished++;
  update(drop, { state: "waiting" });
  queue = queue
    .then(() => deliver(drop, key))
    .catch((error) => {
      update(drop, { state: "failed", why: error.message.replaceAll("`", ""), final: error.final });
    })
    .finally(() => unfinished--);
}

/** @param {Drop} drop */
export function canSend(drop) {
  return sources.has(drop) && !drop.final;
}

export function clearDrops() {
  drops.splice(0, drops.length, ...drops.filter(({ state }) => UNSENT.includes(state)));
  dispatchEvent(new Event("drops"));
}

/**
 * Resolves to how many of them are videos.
 * @param {import("./card.js").Found[]} found
 * @param {Texts} target
 * @param {(read: number) => void} onRead
 */
export async function addFiles(found, target, onRead) {
  const { key } = session;
  const card = new Card(found, target);
  // A file that was picked by itself is meant, whatever its name says.
  const only = found.length === 1 ? [...card.files.keys()] : [];
  unfinished++;
  const videos = await card.plan(only, onRead).finally(() => unfinished--);
  checkKey(key);
  for (const planned of videos) {
    const { fate, reason } = planned;
    /** @type {Drop} */
    const drop = { name: card.files.get(planned.path)?.name ?? "", target, state: "left" };
    sources.set(drop, { card, planned });
    drops.push(drop);
    if (fate === "to send") enqueue(drop);
    else if (fate === "not sent") update(drop, { state: "failed", why: reason, final: true });
    else
      update(drop, { why: fate === "used for speed" ? `${reason}, but its GPS is used` : reason });
  }
  return videos.length;
}
