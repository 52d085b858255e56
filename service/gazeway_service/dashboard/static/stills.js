// The stills of an alarm or a spot check: a strip of them, and one that is large.

import { h } from "./dom.js";
import { evidenceUrl, onceInView } from "./events.js";
import { hint } from "./parts.js";

/**
 * With `onShown` the middle one starts large, and that is called once all can be seen.
 * @param {string[]} paths Each ends in its second.
 * @param {() => void} [onShown]
 */
export function stillStrip(paths, onShown) {
  const large = h("img.screen", { alt: "The driver", hidden: !onShown });
  const stills = paths.map((path) => {
    const second = `${Number(path.split("/").at(-1)).toFixed(1)} s`;
    const image = h("img", { alt: "" });
    const enlarge = () => {
      Object.assign(large, { src: image.src, alt: `The driver at ${second}`, hidden: false });
      for (const { button: each } of stills) each.ariaPressed = `${each === button}`;
    };
    /** @type {HTMLButtonElement} */
    const button = h("button", { onclick: enlarge, "aria-pressed": "false" }, image, second);
    const load = async () => {
      image.src = await evidenceUrl(path);
      await image.decode();
    };
    return { button, load, enlarge };
  });
  const element = h(
    "div",
    large,
    h(
      "div.strip",
      { hidden: paths.length < (onShown ? 2 : 1) },
      stills.map(({ button }) => button),
    ),
    !paths.length && hint("No picture is kept."),
  );
  const show = async () => {
    const loads = await Promise.allSettled(stills.map(({ load }) => load()));
    if (loads.some(({ status }) => status === "rejected"))
      element.append(hint("A picture could not be loaded. Reload the page to try again."));
    if (onShown) stills[stills.length >> 1]?.enlarge();
    large.hidden ||= !paths.length;
    onShown?.();
  };
  if (onShown) show();
  else onceInView(element, show);
  return element;
}
