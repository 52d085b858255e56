// The period, the group and a list's own filters. All are kept in the address.

import { changed } from "./address.js";
import { get } from "./api.js";
import { h } from "./dom.js";
import { count } from "./format.js";
import { field, form, grid, select } from "./forms.js";
import { icon } from "./icons.js";
import { hint } from "./parts.js";
import { loaded, OFTEN, refreshAll, SELDOM, silent } from "./region.js";
import { dayName, dayOf, daysUpTo, isDay, lengthOf, periodName, plusDays, zone } from "./time.js";

/**
 * @param {Texts} values
 * @param {(values: Texts) => string} [target]
 */
function pick(values, target = changed) {
  location.hash = target(values);
}

/** @param {Period} period */
export function periodPicker(period) {
  const length = lengthOf(period);
  /** @param {number} days */
  const moved = (days) => ({ from: plusDays(period.from, days), to: plusDays(period.to, days) });
  /**
   * @param {string | null} name
   * @param {string} text
   * @param {Period} values
   */
  const button = (name, text, values) =>
    h(
      "button.btn.btn-quiet",
      {
        type: "button",
        "aria-label": name,
        onclick: () => {
          menu.open = false;
          pick(values);
        },
      },
      text,
    );
  /**
   * @param {string} name
   * @param {string} value
   */
  const day = (name, value) =>
    h("input", { type: "date", name, value, required: true, min: "1971-01-01", max: "2199-12-30" });
  const own = form(
    "Show these days",
    grid(
      field("First day", day("from", period.from)),
      field("Last day", day("last", plusDays(period.to, -1))),
    ),
    ({ from, last }) => {
      if (!isDay(from) || !isDay(last) || last < from)
        throw new Error("The last day cannot come before the first.");
      menu.open = false;
      pick({ from, to: plusDays(last, 1) });
    },
  );
  const presets = [1, 7, 30, 90].map((days) =>
    button(null, days > 1 ? `Last ${days} days` : "Today only", daysUpTo(Date.now(), days)),
  );
  /** @param {KeyboardEvent} event */
  const onkeydown = ({ key }) => {
    if (key === "Escape") {
      menu.open = false;
      menu.querySelector("summary")?.focus();
    }
  };
  /** @type {HTMLDetailsElement} */
  const menu = h(
    "details",
    { onkeydown },
    h(
      "summary.btn.btn-quiet",
      { "aria-label": `Period: ${periodName(period)}` },
      icon("rentals"),
      periodName(period),
    ),
    h("div.panel", h("div.presets", presets), own, hint(`Days and times are in the zone ${zone}.`)),
  );
  return h(
    "div.period",
    button("Earlier period", "‹", moved(-length)),
    menu,
    button("Later period", "›", moved(length)),
  );
}

addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".period details[open]"))
    menu.toggleAttribute("open", target instanceof Node && menu.contains(target));
});

/**
 * @param {Context} context
 * @param {(values: Texts) => string} [target]
 */
export function groupPicker({ groups, group }, target) {
  const options = [["", "All groups"], ...groups.map(({ id, name }) => [id, name ?? id])];
  if (group && !groups.some(({ id }) => id === group)) options.push([group, group]);
  return (
    options.length > 1 && choice("Group", options, group, (value) => pick({ group: value }, target))
  );
}

/**
 * @param {string} label
 * @param {Choices} options
 * @param {string | undefined} chosen
 * @param {(value: string) => void} onChange
 */
export function choice(label, options, chosen, onChange) {
  const control = select(null, options, chosen);
  return Object.assign(control, {
    ariaLabel: label,
    onchange: () => onChange(control.value),
  });
}

/**
 * It waits for a pause in the typing, since each search of drivers ranks them.
 * @param {string} label
 * @param {string} placeholder
 * @param {string | undefined} value
 * @param {(value: string) => void} onChange
 */
export function searchBox(label, placeholder, value, onChange) {
  /** @type {number | undefined} */
  let timer;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => box.isConnected && onChange(box.value.trim()), 150);
  };
  const box = h("input", {
    type: "search",
    "aria-label": label,
    placeholder,
    value,
    maxlength: 200,
    oninput,
  });
  return box;
}

/**
 * Says that there are `things` before or after the period, and leads to the newest of each.
 * @param {AbortSignal} signal
 * @param {Period} period
 * @param {string} things
 * @param {(bounds: Partial<Period>) => Promise<Time | undefined>} newestIn
 */
export function outsidePeriod(signal, period, things, newestIn) {
  /**
   * @param {string} side
   * @param {Time | undefined} time
   */
  const lead = (side, time) =>
    time &&
    h(
      "a",
      { href: changed(daysUpTo(time, lengthOf(period))) },
      `${side} ${things}, up to ${dayName(dayOf(time))}`,
    );
  const load = () => Promise.all([newestIn({ to: period.from }), newestIn({ from: period.to })]);
  return silent(
    loaded(
      signal,
      load,
      ([earlier, later]) =>
        (earlier || later) &&
        h(
          "p.sub.d-print-none",
          "Outside these days there are ",
          lead("earlier", earlier),
          earlier && later && ", and ",
          lead("later", later),
          ".",
        ),
      SELDOM,
    ),
  );
}

/** @param {...Child} controls */
export function filterBar(...controls) {
  return h("div.filters", controls);
}

/**
 * @param {number} number
 * @param {string} state
 */
function some(number, state) {
  return number > 0 && `${count(number, "recording is", "recordings are")} ${state}`;
}

/**
 * Says what is still being analysed, and refreshes the page as that ends.
 * @param {AbortSignal} signal
 * @param {Api.Query<"GET", "activity">} [about]
 */
export function underWay(signal, about) {
  /** @type {number | undefined} */
  let before;
  const region = loaded(
    signal,
    () => get("activity", about),
    ({ analysing, rescoring }) => {
      if (before != null && (!before || !(analysing + rescoring))) queueMicrotask(refreshAll);
      before = analysing + rescoring;

      const parts = [
        some(analysing, "still being analysed"),
        some(rescoring, "being scored again"),
      ];
      return (
        before > 0 &&
        h(
          "p.alert.alert-info.working",
          { role: "status" },
          `${parts.filter(Boolean).join(", and ")}, so these figures will change.`,
        )
      );
    },
    OFTEN,
  );
  return silent(region);
}
