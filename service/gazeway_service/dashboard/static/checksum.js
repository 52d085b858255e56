// A file's SHA-256, as in FIPS 180-4. A browser's own takes only a whole file in memory, and is
// missing over plain HTTP.

const AT_ONCE = 2 ** 28; // bytes that the browser is given
const PIECE = 2 ** 22; // a whole number of blocks
const BLOCK = 64;

const PRIMES = Array.from({ length: 310 }, (_, index) => index + 2).filter((number, _, all) =>
  all.every((other) => other >= number || number % other),
);
/** @param {number} root */
const fraction = (root) => (root % 1) * 2 ** 32;
const ROUNDS = Int32Array.from(PRIMES, (prime) => fraction(Math.cbrt(prime)));
const START = Int32Array.from(PRIMES.slice(0, 8), (prime) => fraction(Math.sqrt(prime)));

/** @param {Blob} file */
export async function checksum(file) {
  const digest =
    crypto.subtle && file.size <= AT_ONCE
      ? await crypto.subtle.digest("SHA-256", await file.arrayBuffer())
      : await inPieces(file);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Blob} file */
async function inPieces(file) {
  // It ends with a one, zeros, and its length in bits.
  const padding = new DataView(new ArrayBuffer(BLOCK + 8 - ((file.size + 8) % BLOCK)));
  padding.setUint8(0, 0x80);
  padding.setBigUint64(padding.byteLength - 8, BigInt(file.size) * 8n);
  const padded = new Blob([file, padding]);
  const state = START.slice();
  for (let at = 0; at < padded.size; at += PIECE)
    absorb(state, new DataView(await padded.slice(at, at + PIECE).arrayBuffer()));
  const digest = new DataView(new ArrayBuffer(32));
  for (const [index, word] of state.entries()) digest.setInt32(4 * index, word);
  return digest.buffer;
}

/**
 * @param {number} word
 * @param {number} bits
 */
function turned(word, bits) {
  return (word >>> bits) | (word << (32 - bits));
}

/**
 * The letters are the standard's.
 * @param {Int32Array} state
 * @param {DataView} blocks
 */
function absorb(state, blocks) {
  const w = new Int32Array(64);
  for (let at = 0; at < blocks.byteLength; at += BLOCK) {
    for (let t = 0; t < 16; t++) w[t] = blocks.getInt32(at + 4 * t);
    for (let t = 16; t < 64; t++) {
      const early = turned(w[t - 15], 7) ^ turned(w[t - 15], 18) ^ (w[t - 15] >>> 3);
      const late = turned(w[t - 2], 17) ^ turned(w[t - 2], 19) ^ (w[t - 2] >>> 10);
      w[t] = w[t - 16] + early + w[t - 7] + late;
    }
    let [a, b, c, d, e, f, g, h] = state;
    for (let t = 0; t < 64; t++) {
      const choice = (e & f) ^ (~e & g);
      const majority = (a & b) ^ (a & c) ^ (b & c);
      const first = h + (turned(e, 6) ^ turned(e, 11) ^ turned(e, 25)) + choice + ROUNDS[t] + w[t];
      const second = (turned(a, 2) ^ turned(a, 13) ^ turned(a, 22)) + majority;
      h = g;
      g = f;
      f = e;
      e = (d + first) | 0;
      d = c;
      c = b;
      b = a;
      a = (first + second) | 0;
    }
    const words = [a, b, c, d, e, f, g, h];
    for (let index = 0; index < 8; index++) state[index] += words[index];
  }
}
