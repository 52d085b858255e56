// The public API, which is all that the dashboard uses.

const STORED = "gazeway-key";
const UNREACHABLE = "The server cannot be reached.";

export const session = {
  /**
   * The token of a driver's link, which stands in for the key on their page.
   * @type {string | null}
   */
  link: null,
  /** Whether the last key was turned down. */
  refused: false,
  get key() {
    return localStorage.getItem(STORED);
  },
  /**
   * A pasted key often comes with quotes or invisible spaces around it.
   * @param {string} pasted
   */
  signIn(pasted) {
    const key = pasted.replace(/^[\s\p{Cf}\p{Pi}\p{Pf}"'`„]+|[\s\p{Cf}\p{Pi}\p{Pf}"'`]+$/gu, "");
    this.refused = !sendable(key);
    if (this.refused) localStorage.removeItem(STORED);
    else localStorage.setItem(STORED, key);
  },
  /** It loads the page afresh, so that nothing of this fleet stays in memory. */
  async signOut() {
    const ending = { method: "POST", signal: AbortSignal.timeout(3000) };
    await request("sign-out", ending).catch(() => {}); // it then ends with its time
    localStorage.removeItem(STORED);
    sessionStorage.clear();
    history.replaceState(null, "", "#/");
    location.reload();
  },
};

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} [status]
   */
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

/** @param {unknown} error */
export function isFinal(error) {
  return error instanceof ApiError && error.final;
}

/**
 * For a `catch` where a refusal only means that there is nothing to show.
 * @param {unknown} error
 */
export function unlessFinal(error) {
  if (!isFinal(error)) throw error;
  return null;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : `${error}`;
}

/**
 * What to say of a failure, where the work is tried again unless it is final.
 * @param {unknown} error
 * @param {string} [meanwhile]
 */
export function trouble(error, meanwhile = "") {
  return (
    messageOf(error).replaceAll("`", "") + (isFinal(error) ? "" : `${meanwhile} Trying again…`)
  );
}

/** @param {string} key */
export function sendable(key) {
  return /^[ -~]+$/.test(key);
}

/**
 * A route with each of its `{names}` filled in, as one escaped segment. It also tags a template.
 * @template {Api.Route} Route
 * @param {Route | TemplateStringsArray} route
 * @param {...string} values
 */
export function path(route, ...values) {
  const raw = typeof route === "string" ? route.split(/\{\w+\}/) : route;
  return /** @type {Api.Filled<Route>} */ (String.raw({ raw }, ...values.map(encodeURIComponent)));
}

/**
 * A list repeats its name, and what is empty is left out.
 * @param {Record<string, Api.Value | Api.Value[]>} [values]
 */
export function query(values = {}) {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    [value].flat().map((one) => [name, `${one ?? ""}`]),
  );
  const text = `${new URLSearchParams(pairs.filter(([, value]) => value))}`;
  return text && `?${text}`;
}

/**
 * @template {Api.Url} Url
 * @param {Url} url
 * @param {Api.Query<Api.Method, Url>} values
 */
export function withQuery(url, values) {
  return /** @type {Url} */ (url + query(Object(values)));
}

function bearer() {
  return `Bearer ${session.link ?? session.key}`;
}

/**
 * @param {number} status
 * @param {string} text
 */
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

/**
 * @param {string} url
 * @param {RequestInit} [options]
 */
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

/** @param {string} url */
async function getJson(url) {
  const asked = bearer();
  const found = await (await request(url)).json();
  // Or the work that one key began would go on under the next.
  if (asked !== bearer()) throw new ApiError("You have signed in with another key.");
  return found;
}

/**
 * @template {Api.Url<"GET">} Url
 * @param {Url} url
 * @param {Api.Query<"GET", Url>} [values]
 * @returns {Promise<Api.Answer<"GET", Url>>}
 */
export function get(url, values) {
  return getJson(url + query({ ...values }));
}

/**
 * `body` is a file, or else becomes JSON.
 * @template {Api.Method} Method
 * @template {Api.Url<Method>} Url
 * @param {Method} method
 * @param {Url} url
 * @param {Api.Body<Method, Url>} [body]
 * @param {Texts} [more]
 * @returns {Promise<Api.Answer<Method, Url>>}
 */
export async function send(method, url, body, more = {}) {
  const file = body instanceof Blob;
  const headers = { "Content-Type": file ? "text/csv" : "application/json", ...more };
  const text = await (
    await request(url, { method, headers, body: file ? body : JSON.stringify(body) })
  ).text();
  return JSON.parse(text || "null");
}

/**
 * @template {Api.Url<"GET">} Url
 * @param {Url} url
 * @param {Api.Query<"GET", Url>} [values]
 */
export async function all(url, values) {
  const items = [];
  let cursor;
  do {
    /** @type {Api.Page<Api.Item<Url>>} */
    const page = await getJson(url + query({ limit: 1000, ...values, cursor }));
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

/**
 * An address for a file that needs the key.
 * @param {string} url
 */
export async function blobUrl(url) {
  return URL.createObjectURL(await (await request(url.replace(/^\//, ""))).blob());
}

/**
 * @param {string} url
 * @param {string} name
 */
export async function download(url, name) {
  const href = await blobUrl(url);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Server-sent events. EventSource cannot send a key.
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Api.Message>}
 */
export async function* events(url, signal) {
  const { body } = await request(url, { signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (reader) {
    const piece = await reader.read();
    if (piece.done) return;
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice(6));
  }
}
