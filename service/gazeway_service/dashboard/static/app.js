// Choosing the view. A view is a function of a `Context`.

import { address, carry, changed, decoded, note } from "./address.js";
import { all, get, session } from "./api.js";
import { fill, h } from "./dom.js";
import { allows, menu, showMenu, VIEWS } from "./menu.js";
import { card, empty, heading, link } from "./parts.js";
import { loaded } from "./region.js";
import { comingBack, signInPage } from "./sign-in.js";
import { daysUpTo, periodIn, setZone } from "./time.js";

const main = h("main", { tabindex: -1 });
let leaving = new AbortController();
/** @type {{key: string | null, me: Api.Key} | undefined} */
let caller;

/**
 * What every view starts from. With no period in the address, it is the week up to the newest
 * recording.
 * @param {AbortSignal} signal
 * @param {ReturnType<typeof address>} place
 * @param {import("./menu.js").View} view
 */
async function surroundings(signal, { name, id, params }, [, scope, filters = []]) {
  if (!caller || caller.key !== session.key) caller = { key: session.key, me: await get("me") };
  const { me } = caller;
  const can = allows(me);
  signal.throwIfAborted(); // or the menu would show on the next page, which may have none
  showMenu(me);
  if (!can("read") || !can(scope))
    return { me, groups: [], lastSeen: undefined, period: daysUpTo(Date.now()) };
  const about = { drivers: { driver_id: id }, vehicles: { vehicle_id: id } }[name];
  const [options, groups, activity] = await Promise.all([
    get("options"),
    filters.includes("group") ? all("groups") : [],
    get("activity", about),
  ]);
  signal.throwIfAborted();
  setZone(options.time_zone);
  const usual = daysUpTo(name === "audit" ? Date.now() : (activity.last_seen ?? Date.now()));
  const period = periodIn(params) ?? usual;
  if (filters.includes("group") && (!id || params.group))
    carry({ group: groups.find((group) => group.id === params.group)?.id });
  // The fleet's newest week is not carried, so that the menu moves on with new recordings.
  if (filters.includes("from") && name !== "audit") {
    if (!id && period.from === usual.from && period.to === usual.to)
      carry({ from: undefined, to: undefined });
    else if (periodIn(params)) carry(period);
  }
  showMenu(me);
  return { me, groups, lastSeen: activity.last_seen, period };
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
      surroundings(signal, place, entry || ["", "read"]),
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
  const entering = ["sign-in", "signed-in"].includes(place.name);
  if (session.link || entering || !session.key) showMenu(null);
  if (session.link)
    fill(
      main,
      loaded(
        signal,
        () => import("./views/own.js"),
        (view) => view.default({ signal }),
      ),
    );
  else if (place.name === "signed-in") fill(main, comingBack(place.id, place.params));
  else if (entering || !session.key) fill(main, signInPage(signal, entering ? place.id : ""));
  else fill(main, page(signal, place));
}

addEventListener("hashchange", () => {
  route();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
fill(document.body, menu, main);
route();
