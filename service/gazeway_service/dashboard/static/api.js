// The public API, which is all that the dashboard uses.

const STORED = "gazeway-key";
const UNREACHABLE = "The server cannot be reached.";

export const session = {
  /** The token of a driver's link, which stands in for the key on their page. */
  link: null,
  /** Whether the last key was turned down. */
  refused: false,
  get key() {
    return localStorage.getItem(STORED);
  },
  /** A pasted key often comes with quotes or invisible spaces around it. */
  signIn(pasted) {
    const key = pasted.replace(/^[\s\p{Cf}\p{Pi}\p{Pf}"'`„]+|[\s\p{Cf}\p{Pi}\p{Pf}"'`]+$/gu, "");
    this.refused = !sendable(key);
    if (this.refused) localStorage.removeItem(STORED);
    else localStorage.setItem(STORED, key);
  },
  /** It loads the page afresh, so that nothing of this fleet stays in memory. */
  signOut() {
    localStorage.removeItem(STORED);
    sessionStorage.clear();
    history.replaceState(null, "", "#/");
    location.reload();
  },
};

export class ApiError extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
    /** The whole of the API's answer, which may say what to do about it. */
    this.problem = {};
  }

  /** Asking again would not help. */
  get final() {
    return this.status >= 400 && this.status < 500 && this.status !== 429;
  }
}

export function sendable(key) {
  return /^[ -~]+$/.test(key);
}

/** A template tag that escapes each value as one segment of a path. */
export function path(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** A list repeats its name, and what is empty is left out. */
export function query(values = {}) {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    [value].flat().map((one) => [name, one]),
  );
  const text = `${new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""))}`;
  return text && `?${text}`;
}

function bearer() {
  return `Bearer ${session.link ?? session.key}`;
}

function failure(status, text) {
  if (status === 401 && !session.link && session.key) {
    localStorage.removeItem(STORED);
    session.refused = true;
    dispatchEvent(new HashChangeEvent("hashchange"));
  }
  try {
    const problem = JSON.parse(text);
    return Object.assign(new ApiError(problem.detail, status), { problem });
  } catch {
    return new ApiError(`The server answered with the error ${status}.`, status);
  }
}

export async function request(url, { headers, ...options } = {}) {
  const answer = await fetch(url, {
    ...options,
    headers: { ...headers, Authorization: bearer() },
  }).catch(() => {
    throw new ApiError(UNREACHABLE);
  });
  if (!answer.ok) throw failure(answer.status, await answer.text());
  return answer;
}

export async function get(url, values) {
  const asked = bearer(),
    found = await (await request(url + query(values))).json();
  // Or the work that one key began would go on under the next.
  if (asked !== bearer()) throw new ApiError("You have signed in with another key.");
  return found;
}

/** `body` is a file, or else becomes JSON. */
export async function send(method, url, body, more = {}) {
  const file = body instanceof Blob,
    headers = { "Content-Type": file ? "text/csv" : "application/json", ...more };
  const text = await (
    await request(url, { method, headers, body: file ? body : JSON.stringify(body) })
  ).text();
  return text && JSON.parse(text);
}

export async function all(url, values) {
  const items = [];
  let cursor = "";
  do {
    const page = await get(url, { limit: 1000, ...values, cursor });
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

/** An address for a file that needs the key. */
export async function blobUrl(url) {
  return URL.createObjectURL(await (await request(url.replace(/^\//, ""))).blob());
}

export async function download(url, name) {
  const href = await blobUrl(url);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** fetch cannot tell of an upload's progress. */
export function upload(url, form, onProgress) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open("POST", url);
    call.setRequestHeader("Authorization", bearer());
    call.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    call.onerror = () => reject(new ApiError(UNREACHABLE));
    call.onload = () =>
      call.status < 300
        ? resolve(JSON.parse(call.responseText))
        : reject(failure(call.status, call.responseText));
    call.send(form);
  });
}

/** Server-sent events. EventSource cannot send a key. */
export async function* events(url, signal) {
  const reader = (await request(url, { signal })).body
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let rest = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice(6));
  }
}
