// Signing in, the menu, and choosing the view. A view is a function of a `Context`.

import { address, changed, decoded, href, note, picked } from "./address.js";
import { all, get, session } from "./api.js";
import { fill, h } from "./dom.js";
import { field, form } from "./forms.js";
import { icon } from "./icons.js";
import { card, empty, heading, link } from "./parts.js";
import { loaded } from "./region.js";
import { daysUpTo, periodIn, setZone } from "./time.js";

/** @typedef {[module: string, scope: Api.Key["scopes"][number], filters?: string[]]} View */

const PERIOD = ["from", "to"];
const BOTH = [...PERIOD, "group"];
/**
 * For each address: its module, the scope that it needs, and its filters. With an id, `name/` comes
 * first.
 * @type {Record<string, View>}
 */
const VIEWS = {
  "": ["today", "read", ["group"]],
  fleet: ["fleet", "read", BOTH],
  "drivers/": ["driver", "read", PERIOD],
  review: ["review", "read", ["group"]],
  events: ["events", "read", BOTH],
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
  ["review", "Review", "review"],
  ["fleet", "Fleet", "drivers", "drivers"],
  ["events", "Events", "events", "recordings"],
  ["vehicles", "Vehicles", "vehicles", "import"],
  ["rentals", "Rentals", "rentals"],
  ["upload", "Upload", "upload"],
  ["live", "Live", "live", "watch", "calibrate"],
  ["settings", "Settings", "settings", "audit", "webhooks"],
];
const main = h("main", { tabindex: -1 });
const menu = h("header.masthead");
let leaving = new AbortController();
/** @type {{key: string | null, me: Api.Key} | undefined} */
let caller;

/**
 * @param {Api.Key} me
 * @returns {Context["can"]}
 */
function allows(me) {
  return (scope) =>
    me.scopes.some(
      (held) => [scope, "admin"].includes(held) || (held === "review" && scope === "read"),
    );
}

/** @param {Api.Key | null} me */
function showMenu(me) {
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
    const carried = Object.fromEntries(
      (VIEWS[name][2] ?? []).map((filter) => [filter, picked[filter]]),
    );
    return h(
      "a",
      {
        href: href(name, null, carried),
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
          h("div", `Signed in as ${me.name}`),
          theme,
          h("button", { onclick: session.signOut }, "Sign out"),
        ),
      ),
    ],
  );
}

function signIn() {
  return h(
    "div.narrow",
    heading("Sign in"),
    card(
      null,
      session.refused &&
        h(
          "p.alert.alert-warning",
          { role: "alert" },
          "That key is not valid. It may be mistyped, revoked or expired.",
        ),
      h(
        "p",
        "Open the link that Gazeway printed when it first started, or paste a key. ",
        h("kbd", "gazeway keys create NAME"),
        " makes a new one.",
      ),
      form(
        "Sign in",
        field(
          "API key",
          h("input", { name: "key", type: "password", required: true, autocomplete: "off" }),
        ),
        ({ key }) => {
          session.signIn(key);
          route();
        },
      ),
    ),
  );
}

/**
 * What every view starts from. With no period in the address, it is the week up to the newest
 * recording.
 * @param {ReturnType<typeof address>} place
 * @param {View} view
 */
async function surroundings({ name, id, params }, [, scope, filters = []]) {
  if (!caller || caller.key !== session.key) caller = { key: session.key, me: await get("me") };
  const { me } = caller;
  const can = allows(me);
  showMenu(me);
  if (!can("read") || !can(scope))
    return { me, groups: [], lastSeen: undefined, period: daysUpTo(Date.now()) };
  const about = { drivers: { driver_id: id }, vehicles: { vehicle_id: id } }[name];
  const [options, groups, activity] = await Promise.all([
    get("options"),
    filters.includes("group") ? all("groups") : [],
    get("activity", about),
  ]);
  setZone(options.time_zone);

  const newest = name === "audit" ? Date.now() : (activity.last_seen ?? Date.now());
  return { me, groups, lastSeen: activity.last_seen, period: periodIn(params) ?? daysUpTo(newest) };
}

/**
 * @param {AbortSignal} signal
 * @param {ReturnType<typeof address>} place
 */
function page(signal, place) {
  const key = [...(place.id ? [`${place.name}/`] : []), place.name].find((name) =>
    Object.hasOwn(VIEWS, name),
  );
  const entry = key != null && VIEWS[key];
  const load = () =>
    Promise.all([
      surroundings(place, entry || ["", "read"]),
      entry && import(`./views/${entry[0]}.js`),
    ]);
  return loaded(signal, load, ([known, view]) => {
    const can = allows(known.me);
    if (!entry)
      return [
        heading("Not found"),
        card(null, empty("eye", "There is no such page", link("Go to Today", "#/"))),
      ];
    if (!place.name && !can("read") && can("publish")) {
      location.replace("#/upload");
      return null;
    }
    if (!can(entry[1]))
      return [
        heading("Not for this key"),
        card(
          null,
          empty(
            "settings",
            `This page needs a key with the scope ${entry[1]}`,
            `You are signed in as ${known.me.name}.`,
          ),
        ),
      ];
    if (entry[2]?.includes("from")) note(changed({ ...known.period, cursor: place.params.cursor }));
    return view.default({
      signal,
      can,
      ...known,
      id: place.id,
      params: place.params,
      group: place.params.group,
    });
  });
}

function route() {
  if (location.hash.startsWith("#key=")) {
    session.signIn(decoded(location.hash.slice(5)));
    note("#/"); // keeps the key out of the address bar
  }
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const place = address();
  session.link = (place.name === "me" && place.id) || null;
  if (session.link || !session.key) showMenu(null);
  if (session.link)
    fill(
      main,
      loaded(
        signal,
        () => import("./views/own.js"),
        (view) => view.default({ signal }),
      ),
    );
  else fill(main, session.key ? page(signal, place) : signIn());
}

addEventListener("hashchange", () => {
  route();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
fill(document.body, menu, main);
route();
