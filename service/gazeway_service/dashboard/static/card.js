// A dropped card. The server plans it, and asks for the pieces of its files that it must read.

import { ApiError, request, send } from "./api.js";

const AT_ONCE = 4; // files that are read
const BUSY_TRIES = 60;
const BUSY_WAIT = 2000;

/** @typedef {[path: string, file: File]} Found */

/**
 * Makes a call again while the server says that it is busy.
 * @template Answer
 * @param {() => Promise<Answer>} call
 */
export async function patiently(call) {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 429 && tries < BUSY_TRIES)) throw error;
      await new Promise((resolve) => setTimeout(resolve, BUSY_WAIT));
    }
  }
}

/**
 * @param {string} method
 * @param {string} url
 * @param {Blob} body
 */
export async function sendBytes(method, url, body) {
  const headers = { "Content-Type": "application/octet-stream" };
  return (await patiently(() => request(url, { method, headers, body }))).json();
}

export class Card {
  /** @type {string[]} */
  #facts = [];

  /**
   * @param {Found[]} found
   * @param {Texts} target
   */
  constructor(found, target) {
    // The name of a folder that holds everything is the card's own, and says nothing.
    const tops = new Set(found.map(([place]) => place.slice(0, place.indexOf("/") + 1)));
    const top = tops.size === 1 ? [...tops][0] : "";
    this.files = new Map(found.map(([place, file]) => [place.slice(top.length), file]));
    this.target = target;
  }

  /**
   * @param {string[]} only The paths that are meant, whatever their names say.
   * @param {(read: number) => void} [onRead]
   */
  async plan(only, onRead = () => {}) {
    /** @type {Map<string, Api.PlannedFile>} */
    const refused = new Map();
    const about = {
      only,
      vehicle_id: this.target.vehicle || null,
      time_zone: this.target.zone || null,
      local_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    };
    for (;;) {
      const listed = [...this.files].filter(([path]) => !refused.has(path));
      const files = Object.fromEntries(listed.map(([path, file]) => [path, file.size]));
      const { wanted, videos } = await patiently(() =>
        send("POST", "cards/plan", { ...about, files, facts: this.#facts }),
      );
      if (!wanted.length) return [...videos, ...refused.values()];
      const reader = async () => {
        for (let pieces = wanted.shift(); pieces; pieces = wanted.shift()) {
          const { path } = pieces.questions[0];
          await this.#read(path, pieces).catch((error) => {
            if (![413, 422].includes(error.status)) {
              wanted.length = 0; // it would meet the other files too
              throw error;
            }
            refused.set(path, { path, fate: "not sent", reason: error.message, details: null });
          });
          onRead(this.#facts.length);
        }
      };
      await Promise.all(Array.from({ length: AT_ONCE }, reader));
    }
  }

  /**
   * @param {string} path
   * @param {Api.Pieces} pieces
   * @returns {Promise<void>}
   */
  async #read(path, pieces) {
    const parts = pieces.ranges.map(
      ([start, end]) => this.files.get(path)?.slice(start, end) ?? "",
    );
    const body = new Blob([JSON.stringify(pieces), "\n", ...parts]);
    /** @type {Api.FileReading} */
    const { facts, wanted } = await sendBytes("POST", "cards/readings", body);
    if (wanted) await this.#read(path, wanted);
    if (facts) this.#facts.push(facts);
  }
}

/**
 * All that lies under a dropped entry.
 * @param {FileSystemEntry} entry
 * @returns {Promise<Found[]>}
 */
export async function walk(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [[entry.fullPath.slice(1), await new Promise((...settle) => file.file(...settle))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((...settle) => reader.readEntries(...settle));
    if (!some.length) return found;
    for (const child of some) found.push(...(await walk(child)));
  }
}
