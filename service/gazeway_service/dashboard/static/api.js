// The public API, which is all that the dashboard uses.

const STORED = "gazeway-key";

export const session = {
  get key() { return localStorage.getItem(STORED); },
  signIn(key) { localStorage.setItem(STORED, key.trim()); },
  signOut() { localStorage.removeItem(STORED); dispatchEvent(new HashChangeEvent("hashchange")); },
};

export class ApiError extends Error {
  constructor(message, status = 0) { super(message); this.status = status; }
}

const UNREACHABLE = "The server cannot be reached.";

/** A template tag that escapes each value as one segment of a path. */
export function path(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

export function query(values) {
  return `?${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;
}

function failure(status, text) {
  if (status === 401) session.signOut();
  try {
    return new ApiError(JSON.parse(text).detail, status);
  } catch {
    return new ApiError(`The server answered ${status}.`, status);
  }
}

export async function request(url, { headers, ...options } = {}) {
  const authorised = { ...headers, Authorization: `Bearer ${session.key}` };
  const answer = await fetch(url, { ...options, headers: authorised }).catch(() => {
    throw new ApiError(UNREACHABLE);
  });
  if (!answer.ok) throw failure(answer.status, await answer.text());
  return answer;
}

export async function get(url) {
  return (await request(url)).json();
}

export async function send(method, url, body) {
  const headers = { "Content-Type": "application/json" };
  const text = await (await request(url, { method, headers, body: JSON.stringify(body) })).text();
  return text && JSON.parse(text);
}

export async function all(url, limit = 1000) {
  const items = [];
  let cursor = "";
  do {
    const page = await get(url + query({ limit, cursor }));
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

/** fetch cannot tell of an upload's progress. */
export function upload(url, form, onProgress) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open("POST", url);
    call.setRequestHeader("Authorization", `Bearer ${session.key}`);
    call.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    call.onerror = () => reject(new ApiError(UNREACHABLE));
    call.onload = () => call.status < 300
      ? resolve(JSON.parse(call.responseText))
      : reject(failure(call.status, call.responseText));
    call.send(form);
  });
}

/** Server-sent events. EventSource cannot send a key. */
export async function* events(url, signal) {
  const reader = (await request(url, { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; !(piece = await reader.read()).done;) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice(6));
  }
}
