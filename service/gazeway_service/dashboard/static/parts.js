// The pieces of layout that the views share.

import { h } from "./dom.js";
import { NONE } from "./format.js";
import { icon } from "./icons.js";

/**
 * `above` is the way back, `badges` follow the title, and `tools` stand opposite.
 * @param {string} title
 * @param {{above?: [label: string, href: string], badges?: Child, below?: Child, tools?: Child}}
 *   [options]
 */
export function heading(title, { above, badges, below, tools } = {}) {
  document.title = `${title} · Gazeway`;
  return h(
    "div.heading",
    h(
      "div.title",
      above && h("a.above.d-print-none", { href: above[1] }, `‹ ${above[0]}`),
      h("div.title-line", h("h1", title), badges),
      below && h("p", below),
    ),
    tools && h("div.tools.d-print-none", tools),
  );
}

/**
 * `title` is a text, or `{title, below, tools}`.
 * @param {string | {title: string, below?: Child, tools?: Child} | null} title
 * @param {...Child} content
 */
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

/**
 * @param {Child} wide
 * @param {Child} narrow
 */
export function columns(wide, narrow) {
  return h("div.split", h("div", wide), h("div", narrow));
}

/**
 * @param {Child} first
 * @param {Child} second
 */
export function halves(first, second) {
  return h("div.split.even", h("div", first), h("div", second));
}

/**
 * @param {Picture} picture
 * @param {string} title
 * @param {...Child} more
 */
export function empty(picture, title, ...more) {
  return h(
    "div.empty",
    icon(picture),
    h("p.fw-semibold", title),
    more.map((line) => line && h("p", line)),
  );
}

/** @param {...Child} text */
export function hint(...text) {
  return h("p.hint", text);
}

/** @param {...Child} text */
export function small(...text) {
  return h("div.sub", text);
}

/**
 * @param {string} text
 * @param {Tone} [tone]
 * @param {string | null} [title]
 */
export function badge(text, tone = "secondary", title = null) {
  return h(`span.badge.badge-${tone}`, { title }, text);
}

/**
 * @param {string} label
 * @param {string} href
 * @param {string} [look]
 */
export function link(label, href, look = "btn-quiet") {
  return h(`a.btn.${look}`, { href }, label);
}

/** @param {number} share */
export function bar(share) {
  return h(
    "span.bar",
    { "aria-hidden": "true" },
    h("span", { style: { width: `${100 * share}%` } }),
  );
}

/**
 * `set` gives it a number that calls for work, unless it is 0.
 * @param {string} label
 * @param {Picture} picture
 * @param {string} below
 * @param {string} target
 * @param {string} [first]
 */
export function tile(label, picture, below, target, first = "…") {
  const number = h("div.number", first);
  const element = h(
    "a.panel",
    { href: target },
    h("div.label", label, icon(picture)),
    number,
    small(below),
  );
  /** @param {string | number} value */
  const set = (value) => {
    number.textContent = `${value}`;
    element.classList.toggle("urgent", `${value}` !== "0");
  };
  return Object.assign(element, { set });
}

/** @param {Record<string, Child>} pairs */
export function figures(pairs) {
  return h(
    "dl.figures",
    Object.entries(pairs).map(([name, value]) => h("div", h("dt", name), h("dd", [value ?? NONE]))),
  );
}

/**
 * A header that ends in * is left out on a phone. A cell past the last header is a remark, which
 * gets a line of its own, so that a long one squeezes no column.
 * @param {string[]} headers
 * @param {Child[][]} rows
 */
export function table(headers, rows) {
  /**
   * @param {string} tag
   * @param {number} index
   */
  const cell = (tag, index) => (headers[index].endsWith("*") ? `${tag}.wide-only` : tag);
  return h(
    "table.table",
    h(
      "thead",
      h(
        "tr",
        headers.map((name, index) => h(cell("th", index), { scope: "col" }, name.replace("*", ""))),
      ),
    ),
    h(
      "tbody",
      rows.map((row) => [
        h(
          "tr",
          headers.map((_, index) => h(cell("td", index), [row[index]])),
        ),
        row[headers.length] &&
          h("tr.remark", h("td", { colspan: headers.length }, [row[headers.length]])),
      ]),
    ),
  );
}

/** @param {Child[]} items */
export function list(items) {
  return h(
    "ul.rows",
    items.map((item) => h("li", [item])),
  );
}

/**
 * A line of a list, with something at its far end.
 * @param {Child} main
 * @param {...Child} end
 */
export function line(main, ...end) {
  return h("div.line", h("div.what", [main]), h("div.end", end));
}

/**
 * @param {string} what
 * @param {string} text
 */
export function secret(what, text) {
  return [`Copy this ${what} now. It is shown only once: `, h("kbd.user-select-all", text)];
}
