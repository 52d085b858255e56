// Parts of a page that load, fail, try again and stay fresh by themselves.

import { address, changed, note } from "./address.js";
import { ApiError, isFinal, trouble } from "./api.js";
import { fill, h } from "./dom.js";

const RETRY = 2000;
/** How often a region polls, in milliseconds. A ranking is costly, so it takes the slowest. */
export const OFTEN = 2500,
  SOMETIMES = 10_000,
  SELDOM = 60_000;
/** @type {Set<Region>} */
const polling = new Set();

/** After a change, for every region that polls. */
export async function refreshAll() {
  await Promise.all([...polling].map((region) => region.refresh()));
}

/**
 * With `every` it polls. It draws again only when the data has changed, and keeps the focus.
 * @template Data
 * @param {AbortSignal} signal
 * @param {() => Data | Promise<Data>} load
 * @param {(data: Data) => Child} draw
 * @param {number} [every]
 * @returns {Region}
 */
export function loaded(signal, load, draw, every = 0) {
  const notice = h("div", { role: "status" }, h("p.loading", "Loading…"));
  const content = h("div");
  const region = Object.assign(h("div", notice, content), { refresh });
  /** @type {string | null | undefined} */
  let shown;
  let latest = 0;
  /** @type {number | undefined} */
  let timer;

  /** @param {Data} data */
  function show(data) {
    fill(notice);
    if (JSON.stringify([data]) === shown) return;
    shown = JSON.stringify([data]);
    const stops = () => [
      .../** @type {NodeListOf<HTMLElement>} */ (content.querySelectorAll("a, button, input")),
    ];
    const focus = stops().findIndex((stop) => stop.matches(":focus"));
    fill(content, draw(data));
    stops()[focus]?.focus({ preventScroll: true });
  }

  /** @param {unknown} error */
  function complain(error) {
    if (!(error instanceof ApiError)) reportError(error); // a fault of ours
    if (isFinal(error)) {
      shown = null;
      fill(content);
    }
    const text = trouble(error, shown ? " What is shown may be out of date." : "");
    if (notice.textContent !== text) fill(notice, h("p.alert.alert-warning", text));
  }

  /** @param {number} wait */
  function again(wait) {
    clearTimeout(timer);
    if (wait) timer = setTimeout(poll, wait);
  }

  function poll() {
    if (!region.isConnected) polling.delete(region);
    else if (document.hidden && shown) again(RETRY);
    else refresh();
  }

  async function refresh() {
    const turn = ++latest;
    const current = () => turn === latest && !signal.aborted;
    again(0);
    try {
      const data = await load();
      if (!current()) return;
      show(data);
      again(every);
    } catch (error) {
      if (!current()) return;
      complain(error);
      again(isFinal(error) ? every : RETRY);
    }
  }

  if (every) polling.add(region);
  signal.addEventListener("abort", () => {
    polling.delete(region);
    again(0);
  });
  refresh();
  return region;
}

/**
 * For a region that most often shows nothing: it does not say that it loads, or fails.
 * @param {Region} region
 */
export function silent(region) {
  region.classList.add("silent");
  return region;
}

/**
 * A list with Previous and Next. `load` takes a cursor, and `draw` the items and the whole page.
 * The cursor of a view's main list is kept in the address. `restart` is for a change of its
 * filters.
 * @template {Api.Page<unknown>} Page
 * @param {AbortSignal} signal
 * @param {(cursor: string) => Promise<Page>} load
 * @param {(items: Page["items"], page: Page) => Child} draw
 * @param {{every?: number, main?: boolean}} [options]
 */
export function paged(signal, load, draw, { every = SOMETIMES, main = false } = {}) {
  const first = main && address().params.cursor;
  const trail = first ? ["", first] : [""];
  let moves = 0; // part of the data, since an empty list is worded by its filters
  /**
   * @param {() => void} move
   * @param {Record<string, Api.Value>} [params]
   */
  const go = (move, params) => {
    move();
    moves++;
    if (main) note(changed({ ...params, cursor: trail.at(-1) }));
    return region.refresh();
  };
  /** @param {() => void} move */
  const turn = (move) => async () => {
    await go(move);
    if (region.getBoundingClientRect().top < 0) region.scrollIntoView();
  };
  /**
   * @param {string} label
   * @param {boolean} enabled
   * @param {() => void} move
   */
  const button = (label, enabled, move) =>
    h(
      "button.btn.btn-sm.btn-quiet",
      { type: "button", disabled: !enabled, onclick: turn(move) },
      label,
    );
  /** @type {Region} */
  const region = loaded(
    signal,
    async () => ({ ...(await load(trail.at(-1) ?? "")), moves }),
    (page) => [
      draw(page.items, page),
      (page.next || trail.length > 1) &&
        h(
          "div.tools.mt-3.d-print-none",
          button("Previous", trail.length > 1, () => trail.length > 1 && trail.pop()),
          button(
            "Next",
            !!page.next,
            () => page.next && trail.at(-1) !== page.next && trail.push(page.next),
          ),
        ),
    ],
    every,
  );
  /** @param {Record<string, Api.Value>} params */
  const restart = (params) => go(() => trail.splice(1), params);
  return Object.assign(region, { restart });
}
