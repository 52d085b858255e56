// Sends clips one at a time. It outlives the view, so that they go on while other pages are open.

import { get, path, send, upload } from "./api.js";

const STORED = "gazeway-uploads",
  MOST_KEPT = 1000,
  MOST_PATHS = 5000;
const LEFT_OUT = {
  parking: "a parking clip",
  time_lapse: "a time-lapse",
  preview: "a small copy of another",
};

/** Clips dropped in this tab, by recording. The server keeps no video. */
export const localVideos = new Map();
const files = new WeakMap();
let queue = Promise.resolve(),
  unsent = 0;

/**
 * What was dropped in this tab. Its `state` is `waiting`, `sending`, `sent`, `known`, `left` or `failed`.
 * A reload keeps the rows, but not the files.
 */
export const drops = JSON.parse(sessionStorage.getItem(STORED) ?? "[]").map((drop) =>
  ["waiting", "sending"].includes(drop.state)
    ? { ...drop, state: "failed", why: "The page was reloaded before it was sent. Drop it again." }
    : drop,
);

addEventListener("beforeunload", (event) => {
  if (unsent) event.preventDefault();
});
addEventListener("pagehide", () => {
  if (localStorage.getItem("gazeway-key"))
    sessionStorage.setItem(STORED, JSON.stringify(drops.slice(-MOST_KEPT)));
});

function update(drop, change) {
  Object.assign(drop, change);
  dispatchEvent(new Event("drops"));
}

/** Null where the browser gives no digests, as over plain HTTP. The server then still counts a repeat once. */
async function checksum(file) {
  const digest = await file
    .arrayBuffer()
    .then((bytes) => crypto.subtle.digest("SHA-256", bytes))
    .catch(() => null);
  return (
    digest &&
    Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("")
  );
}

/** Cameras reuse names, so only the checksum decides. A name that is new spares reading the file for it. */
async function earlier(file, { vehicle, driver }, mayRead) {
  const owner = vehicle ? { vehicle_id: vehicle } : { driver_id: driver };
  if (
    mayRead &&
    !(await get("recordings", { ...owner, file_name: file.name.slice(0, 255), limit: 1 })).items
      .length
  )
    return null;
  const sha256 = await checksum(file);
  return (
    sha256 &&
    (await get("recordings", { ...owner, sha256 })).items.find((item) => item.status !== "failed")
  );
}

async function deliver(drop, mayRead) {
  const file = files.get(drop),
    { vehicle, driver, seat, mirrored } = drop.target,
    form = new FormData();
  const fields = { driver_id: vehicle && driver, seat, mirrored, triggered: drop.triggered };
  for (const [name, value] of Object.entries(fields)) if (value) form.append(name, value);
  form.append("video", file, file.name); // or a file from a folder would be named by its whole path
  try {
    update(drop, { state: "sending", share: 0 });
    const known = await earlier(file, drop.target, mayRead);
    const url = vehicle ? path`vehicles/${vehicle}/recordings` : path`drivers/${driver}/recordings`;
    const { id } = known || (await upload(url, form, (share) => update(drop, { share })));
    localVideos.set(id, URL.createObjectURL(file));
    update(drop, { state: known ? "known" : "sent", recording: id });
  } catch (error) {
    update(drop, { state: "failed", why: error.message.replaceAll("`", ""), final: !!error.final });
  }
  unsent--;
}

export function enqueue(drop, mayRead) {
  unsent++;
  update(drop, { state: "waiting" });
  queue = queue.then(() => deliver(drop, mayRead));
}

export function canSend(drop) {
  return files.has(drop) && !drop.final;
}

export function clearDrops() {
  drops.splice(
    0,
    drops.length,
    ...drops.filter(({ state }) => ["waiting", "sending"].includes(state)),
  );
  update({});
}

/** `found` are pairs of a path and a file. The server says which are the cabin's drives. Resolves to how many are no video. */
export async function addFiles(found, target, mayRead) {
  const loose = found.every(([place]) => !place.includes("/")),
    sorted = new Map();
  for (let first = 0; first < found.length; first += MOST_PATHS) {
    const paths = found.slice(first, first + MOST_PATHS).map(([place]) => place);
    for (const item of (await send("POST", "cards/files", { paths })).items)
      sorted.set(item.path, item);
  }
  // A file that was picked by itself is meant, whatever its name says.
  const videos = found
    .filter(([place]) => loose || sorted.has(place))
    .sort(([a], [b]) => a.localeCompare(b));
  for (const [place, file] of videos) {
    const { wanted = true, kind, channel } = sorted.get(place) ?? {},
      drop = { name: file.name, target, triggered: kind === "event" };
    files.set(drop, file);
    drops.push(drop);
    if (wanted || found.length === 1) enqueue(drop, mayRead);
    else update(drop, { state: "left", why: LEFT_OUT[kind] ?? `the ${channel} camera` });
  }
  return found.length - videos.length;
}

/** All that lies under a dropped entry. */
export async function walk(entry) {
  if (entry.isFile)
    return [[entry.fullPath.slice(1), await new Promise((...settle) => entry.file(...settle))]];
  const reader = entry.createReader(),
    found = [];
  for (
    let some;
    (some = await new Promise((...settle) => reader.readEntries(...settle))).length;
  ) {
    for (const child of some) found.push(...(await walk(child)));
  }
  return found;
}
