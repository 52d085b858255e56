// The views, and the menu that leads to them.

import { address, carried, href } from "./address.js";
import { session } from "./api.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

/** @typedef {[module: string, scope: Api.Key["scopes"][number], filters?: string[]]} View */

const PERIOD = ["from", "to"];
const BOTH = [...PERIOD, "group"];
/**
 * For each address: its module, the scope that it needs, and its filters. With an id, `name/` comes
 * first.
 * @type {Record<string, View>}
 */
export const VIEWS = {
  "": ["today", "read", ["group"]],
  fleet: ["fleet", "read", BOTH],
  "drivers/": ["driver", "read", PERIOD],
  review: ["review/index", "read", ["group"]],
  "spot-checks": ["review/spot-checks", "review"],
  alarms: ["alarms", "read", BOTH],
  accuracy: ["accuracy", "read", BOTH],
  events: ["events", "read", BOTH],
  recordings: ["unsettled", "read", ["group"]],
  "recordings/": ["recording", "read"],
  vehicles: ["vehicles", "read", ["group"]],
  "vehicles/": ["vehicle", "read", PERIOD],
  import: ["import", "assign"],
  rentals: ["rentals", "read", BOTH],
  "rentals/": ["rental", "read"],
  upload: ["upload", "publish"],
  live: ["live", "publish"],
  watch: ["watch", "read"],
  calibrate: ["wizard", "calibrate"],
  settings: ["settings/index", "admin"],
  audit: ["audit", "admin", PERIOD],
  "webhooks/": ["deliveries", "admin"],
};
// Each entry's address, label and icon, and the other addresses that belong to it.
/** @type {[string, string, Picture, ...string[]][]} */
const MENU = [
  ["", "Today", "today"],
  ["review", "Review", "review", "spot-checks"],
  ["alarms", "Alarms", "alarms"],
  ["fleet", "Fleet", "drivers", "drivers"],
  ["events", "Events", "events", "recordings"],
  ["accuracy", "Accuracy", "accuracy"],
  ["vehicles", "Vehicles", "vehicles", "import"],
  ["rentals", "Rentals", "rentals"],
  ["upload", "Upload", "upload"],
  ["live", "Live", "live", "watch", "calibrate"],
  ["settings", "Settings", "settings", "audit", "webhooks"],
];

export const menu = h("header.masthead");

/**
 * @param {Api.Key} me
 * @returns {Context["can"]}
 */
export function allows(me) {
  return (scope) =>
    me.scopes.some(
      (held) => [scope, "admin"].includes(held) || (held === "review" && scope === "read"),
    );
}

/** @param {Api.Key | null} me */
export function showMenu(me) {
  const brand = h(
    me ? "a.brand" : "span.brand",
    { href: me && "#/" },
    h("img", { src: "static/icon.svg", alt: "", width: 28, height: 28 }),
    "Gazeway",
  );
  const theme = h(
    "button",
    { onclick: () => dispatchEvent(new Event("switchtheme")) },
    "Light or dark",
  );
  /** @param {typeof MENU[number]} item */
  const entry = ([name, label, picture, ...others]) => {
    const filters = Object.fromEntries(
      (VIEWS[name][2] ?? []).map((filter) => [filter, carried()[filter]]),
    );
    return h(
      "a",
      {
        href: href(name, null, filters),
        "aria-current": [name, ...others].includes(address().name) && "page",
      },
      icon(picture),
      label,
    );
  };
  const toggle = h(
    "button.toggle",
    {
      "aria-expanded": "false",
      onclick: () => {
        toggle.ariaExpanded = `${toggle.ariaExpanded !== "true"}`;
      },
    },
    icon("menu"),
    "Menu",
  );
  document.body.classList.toggle("signed-in", !!me);
  fill(
    menu,
    brand,
    me && [
      toggle,
      h(
        "div.drawer",
        h(
          "nav",
          { "aria-label": "Main" },
          MENU.filter(([name]) => allows(me)(VIEWS[name][1])).map(entry),
        ),
        h(
          "div.account",
          h("div", { title: me.name }, `Signed in as ${me.name}`),
          theme,
          h("button", { onclick: session.signOut }, "Sign out"),
        ),
      ),
    ],
  );
}
