// Building the page. Strings only ever become text, never markup.

const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {Properties | Child} first
 * @returns {first is Properties}
 */
function isProperties(first) {
  return first?.constructor === Object;
}

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element
 * @param {string[]} classes
 * @param {Properties | Child} first
 * @param {Child[]} rest
 */
function build(element, classes, first, rest) {
  if (classes.length) element.classList.add(...classes);
  if (!isProperties(first)) return fill(element, first, rest);
  const { style, ...properties } = first;
  Object.assign(element.style, style);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on"))
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, `${value}`);
  }
  return fill(element, rest);
}

/**
 * h("a.btn", {href}, "text"). Children may be nested lists, and false or null is left out.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Properties | Child} [first]
 * @param {...Child} rest
 */
export function h(selector, first, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = build(document.createElement(tag), classes, first, rest);
  return /** @type {ElementOf<Selector>} */ (element);
}

/**
 * @param {string} selector
 * @param {Properties | Child} [first]
 * @param {...Child} rest
 */
export function svg(selector, first, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, first, rest);
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function flattened(child) {
  if (Array.isArray(child)) return child.flatMap(flattened);
  if (typeof child === "number") return [`${child}`];
  return child ? [child] : [];
}

/**
 * @template {Element} Parent
 * @param {Parent} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...flattened(children));
  return element;
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * For what a person must not miss, which on a phone can lie off the screen.
 * @param {HTMLElement} element
 * @param {Child} message
 */
export function announce(element, message) {
  fill(element, message).scrollIntoView({ block: "nearest" });
}
