// Parts of a page that load, fail, try again and stay fresh by themselves.

import { address, changed, note } from "./address.js";
import { fill, h } from "./dom.js";

const RETRY = 2000;
/** How often a region polls, in milliseconds. A ranking is costly, so it takes the slowest. */
export const OFTEN = 2500,
  SOMETIMES = 10_000,
  SELDOM = 60_000;
const polling = new Set();

/** After a change, for every region that polls. */
export async function refreshAll() {
  await Promise.all([...polling].map((region) => region.refresh()));
}

/** With `every` it polls. It draws again only when the data has changed, and keeps the focus. */
export function loaded(signal, load, draw, every = 0) {
  const notice = h("div", { role: "status" }, h("p.loading", "Loading…"));
  const content = h("div"),
    region = Object.assign(h("div", notice, content), { refresh });
  let shown,
    latest = 0,
    timer;

  function show(data) {
    fill(notice);
    if (JSON.stringify([data]) === shown) return;
    shown = JSON.stringify([data]);
    const stops = () => [...content.querySelectorAll("a, button, input")];
    const focus = stops().indexOf(document.activeElement);
    fill(content, draw(data));
    stops()[focus]?.focus({ preventScroll: true });
  }

  function complain(error) {
    if (error.status === undefined) reportError(error); // a fault of ours
    if (error.final) {
      shown = null;
      fill(content);
    }
    const stale = shown ? " What is shown may be out of date." : "";
    const text = error.message.replaceAll("`", "") + (error.final ? "" : `${stale} Trying again…`);
    if (notice.textContent !== text) fill(notice, h("p.alert.alert-warning", text));
  }

  function again(wait) {
    clearTimeout(timer);
    if (wait)
      timer = setTimeout(
        () =>
          !region.isConnected
            ? polling.delete(region)
            : document.hidden && shown
              ? again(RETRY)
              : refresh(),
        wait,
      );
  }

  async function refresh() {
    const turn = ++latest,
      current = () => turn === latest && !signal.aborted;
    again(0);
    try {
      const data = await load();
      if (!current()) return;
      show(data);
      again(every);
    } catch (error) {
      if (!current()) return;
      complain(error);
      again(error.final ? every : RETRY);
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
 * A list with Previous and Next. `load` takes a cursor, and `draw` the items and the whole page.
 * The cursor of a view's main list is kept in the address. `restart` is for a change of its filters.
 */
export function paged(signal, load, draw, { every = SOMETIMES, main = false } = {}) {
  const trail = ["", main && address().params.cursor].filter((cursor, index) => cursor || !index);
  const go = (move, params) => {
    move();
    if (main) note(changed({ ...params, cursor: trail.at(-1) }));
    return region.refresh();
  };
  const turn = (move) => async () => {
    await go(move);
    if (region.getBoundingClientRect().top < 0) region.scrollIntoView();
  };
  const button = (label, enabled, move) =>
    h(
      "button.btn.btn-sm.btn-quiet",
      { type: "button", disabled: !enabled, onclick: turn(move) },
      label,
    );
  const region = loaded(
    signal,
    () => load(trail.at(-1)),
    (page) => [
      draw(page.items, page),
      (page.next || trail.length > 1) &&
        h(
          "div.d-flex.gap-2.mt-3.d-print-none",
          button("Previous", trail.length > 1, () => trail.length > 1 && trail.pop()),
          button("Next", page.next, () => trail.at(-1) === page.next || trail.push(page.next)),
        ),
    ],
    every,
  );
  return Object.assign(region, {
    restart: (params) =>
      go(() => {
        trail.length = 1;
      }, params),
  });
}
