// Pieces that the views share.

import { path } from "./api.js";
import { fill, h, pause } from "./dom.js";
import { NONE, range, words } from "./format.js";

const RETRY = 2000;

/**
 * A region with a loading, an error and a loaded state. It tries again by itself, and with
 * `every` it polls. It draws again only when the data has changed, and keeps the focus.
 */
export function loaded(signal, load, draw, every = 0) {
  const notice = h("div", { role: "status" }, h("p.text-body-secondary", "Loading…"));
  const content = h("div");
  let shown, latest = 0;

  async function refresh() {
    const turn = ++latest;
    try {
      const data = await load();
      if (turn !== latest) return true;
      fill(notice);
      if (JSON.stringify(data) !== shown) {
        shown = JSON.stringify(data);
        const stops = () => [...content.querySelectorAll("a, button")];
        const focus = stops().indexOf(document.activeElement);
        fill(content, draw(data));
        stops()[focus]?.focus();
      }
      return true;
    } catch (error) {
      const final = error.status >= 400 && error.status < 500;
      if (final) { shown = null; fill(content); }
      const stale = shown ? " What is shown may be out of date." : "";
      const text = error.message + (final ? "" : `${stale} Trying again…`);
      if (notice.textContent !== text) fill(notice, h("p.alert.alert-warning", text));
      return final;
    }
  }

  (async () => {
    while (!signal.aborted) {
      const settled = (document.hidden && shown) || await refresh();
      if (settled && !every) return;
      await pause(settled ? every : RETRY);
    }
  })();
  return Object.assign(h("div", notice, content), { refresh });
}

export function heading(title, ...beside) {
  document.title = `${title} · Gazeway`;
  return h("div.d-flex.flex-wrap.align-items-center.gap-2.mb-3", h("h1.h3.mb-0.me-auto", title), beside);
}

export function card(title, ...content) {
  return h("section.card.mb-3", h("div.card-body", title && h("h2.h5.mb-3", title), content));
}

export function columns(wide, narrow) {
  return h("div.row.gx-3", h("div.col-lg-8", wide), h("div.col-lg-4", narrow));
}

export function empty(text) {
  return h("p.text-body-secondary.mb-0", text);
}

export function badge(text, tone = "secondary") {
  return h(`span.badge.bg-${tone}-subtle.text-${tone}-emphasis.me-1`, text);
}

/** A tentative event gets none of the colours that accuse. */
export function severity(event) {
  if (event.tentative) return h("span.badge.tentative.me-1", `Tentative, ${event.severity}`);
  return badge(words(event.severity), { low: "secondary", medium: "warning", high: "danger" }[event.severity]);
}

export function bar(share) {
  return h("span.bar", { "aria-hidden": "true" }, h("span", { style: { width: `${100 * share}%` } }));
}

export function scoreAndRange({ score, score_interval: interval }) {
  return [h("strong", score ?? NONE), interval && h("div.small.text-body-secondary.text-nowrap", range(interval))];
}

export function figures(pairs) {
  return h("dl.row.mb-0.gy-2", Object.entries(pairs).map(([name, value]) =>
    h("div.col-6.col-md", h("dt.small.fw-normal.text-body-secondary", name), h("dd.figure-value.mb-0", value ?? NONE))));
}

/** A header that ends in * is left out on a phone. */
export function table(headers, rows) {
  const cell = (tag, index) => headers[index].endsWith("*") ? `${tag}.d-none.d-md-table-cell` : tag;
  return h("table.table.align-middle.mb-0",
    h("thead", h("tr", headers.map((name, index) => h(cell("th", index), { scope: "col" }, name.replace("*", ""))))),
    h("tbody", rows.map((row) => h("tr", row.map((value, index) => h(cell("td", index), [value]))))));
}

export function list(items) {
  return h("ul.list-group.list-group-flush", items.map((item) => h("li.list-group-item.px-0", [item])));
}

export function driverLink(id, name) {
  return id == null ? h("span", "Unassigned") : h("a", { href: path`#/drivers/${id}` }, name ?? id);
}

export function field(label, control) {
  control.classList.add(control.tagName === "SELECT" ? "form-select" : "form-control");
  return h("label.form-label.d-block", h("span.small", label), control);
}

export function select(name, options, chosen) {
  return h("select", { name }, Object.entries(options).map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label)));
}

export function cameraFields(driver) {
  const fields = [
    field("Driver id", h("input", { name: "driver", value: driver, required: true, maxlength: 128, pattern: "[^\\/]+" })),
    field("Vehicle id (optional)", h("input", { name: "vehicle_id", maxlength: 128 })),
    field("Driver's seat", select("seat", { "": "As last known, or left", left: "Left", right: "Right" })),
  ];
  return h("div.row.gx-3", fields.map((item) => h("div.col-md", item)));
}

/** Runs `work` with the button disabled, and says beside it how that went. */
async function attempt(button, note, work) {
  const focused = document.activeElement === button;
  button.disabled = true;
  try {
    fill(note, await work());
  } catch (error) {
    fill(note, h("span.text-danger-emphasis", error.message));
  }
  button.disabled = false;
  if (focused) button.focus();
}

export function action(label, work, look = "btn-outline-primary") {
  const note = h("span.small.ms-2", { role: "status" });
  const button = h(`button.btn.${look}`, { type: "button", onclick: () => attempt(button, note, work) }, label);
  return h("span", button, note);
}

export function form(label, content, work) {
  const note = h("span.ms-3.text-break", { role: "status" });
  const button = h("button.btn.btn-primary", label);
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(button, note, () => work(Object.fromEntries(new FormData(event.target))));
  };
  return h("form", { onsubmit }, content, h("div.mt-2", button, note));
}

/** Previous and next, for a list that `region` loads with `pages.cursor`. */
export function paging(region) {
  const trail = [""];
  const go = (move) => () => { move(); region().refresh(); };
  const button = (label, enabled, move) =>
    h("button.btn.btn-sm.btn-outline-secondary", { disabled: !enabled, onclick: go(move) }, label);
  return {
    get cursor() { return trail.at(-1); },
    reset() { trail.length = 1; },
    buttons: (next) => (next || trail.length > 1) && h("div.d-flex.gap-2.mt-3",
      button("Previous", trail.length > 1, () => trail.pop()),
      button("Next", next, () => trail.at(-1) === next || trail.push(next))),
  };
}
