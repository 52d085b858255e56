// The pieces of layout that the views share.

import { h } from "./dom.js";
import { NONE } from "./format.js";
import { icon } from "./icons.js";

/** `above` is the way back, `badges` follow the title, and `tools` stand opposite. */
export function heading(title, { above, badges, below, tools } = {}) {
  document.title = `${title} · Gazeway`;
  return h(
    "div.heading",
    h(
      "div.title",
      above && h("a.above.d-print-none", { href: above[1] }, `‹ ${above[0]}`),
      h("div.d-flex.flex-wrap.align-items-center.column-gap-2", h("h1", title), badges),
      below && h("p", below),
    ),
    tools && h("div.tools.d-print-none", tools),
  );
}

/** `title` is a text, or `{title, below, tools}`. */
export function card(title, ...content) {
  const head = typeof title === "string" ? { title } : title;
  return h(
    "section.panel",
    head &&
      h(
        "div.panel-head",
        h("div.title", h("h2", head.title), head.below && h("p", head.below)),
        head.tools && h("div.tools.d-print-none", head.tools),
      ),
    content,
  );
}

export function columns(wide, narrow) {
  return h("div.split", h("div", wide), h("div", narrow));
}

export function halves(first, second) {
  return h("div.split.even", h("div", first), h("div", second));
}

export function empty(picture, title, ...more) {
  return h(
    "div.empty",
    icon(picture),
    h("p.fw-semibold.text-body", title),
    more.map((line) => line && h("p", line)),
  );
}

export function hint(...text) {
  return h("p.hint", text);
}

export function small(...text) {
  return h("div.sub", text);
}

export function badge(text, tone = "secondary", title = null) {
  return h(`span.badge.bg-${tone}-subtle.text-${tone}-emphasis`, { title }, text);
}

export function link(label, href, look = "btn-quiet") {
  return h(`a.btn.${look}`, { href }, label);
}

export function bar(share) {
  return h(
    "span.bar",
    { "aria-hidden": "true" },
    h("span", { style: { width: `${100 * share}%` } }),
  );
}

export function figures(pairs) {
  return h(
    "dl.figures",
    Object.entries(pairs).map(([name, value]) => h("div", h("dt", name), h("dd", [value ?? NONE]))),
  );
}

/** A header that ends in * is left out on a phone. */
export function table(headers, rows) {
  const cell = (tag, index) => (headers[index].endsWith("*") ? `${tag}.wide-only` : tag);
  return h(
    "table.table.align-middle.mb-0",
    h(
      "thead",
      h(
        "tr",
        headers.map((name, index) => h(cell("th", index), { scope: "col" }, name.replace("*", ""))),
      ),
    ),
    h(
      "tbody",
      rows.map((row) =>
        h(
          "tr",
          row.map((value, index) => h(cell("td", index), [value])),
        ),
      ),
    ),
  );
}

export function list(items) {
  return h(
    "ul.rows",
    items.map((item) => h("li", [item])),
  );
}

/** A line of a list, with something at its far end. */
export function line(main, ...end) {
  return h("div.line", h("div.what", [main]), h("div.end", end));
}

export function secret(what, text) {
  return [`Copy this ${what} now. It is shown only once: `, h("kbd.user-select-all", text)];
}
