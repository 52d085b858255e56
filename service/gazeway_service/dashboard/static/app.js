// Signing in, and choosing the view. A view is a function of a signal that aborts on leaving.

import { get, session } from "./api.js";
import { fill, h } from "./dom.js";
import { card, empty, field, form, heading, loaded } from "./parts.js";
import driver from "./views/driver.js";
import fleet from "./views/fleet.js";
import { publishing, watching } from "./views/live.js";
import recording from "./views/recording.js";
import review from "./views/review.js";
import settings from "./views/settings.js";
import upload from "./views/upload.js";
import wizard from "./views/wizard.js";

const VIEWS = { "": fleet, drivers: driver, recordings: recording, review, upload, live: publishing, watch: watching, calibrate: wizard, settings };
const MENU = [["", "Fleet"], ["review", "Review"], ["upload", "Upload", "publish"], ["live", "Live", "publish"], ["settings", "Settings"]];
const [main, nav] = ["main", "nav"].map((id) => document.getElementById(id));
let leaving = new AbortController(), triedKey = false;

function signIn() {
  return h("div.col-md-6.mx-auto", heading("Sign in"), card(null,
    triedKey && h("p.alert.alert-warning", { role: "alert" }, "You are signed out. If you just gave a key, it is not valid."),
    h("p", "Open the link that Gazeway printed when it first started, or paste a key. ", h("kbd", "gazeway keys create NAME"), " makes a new one."),
    form("Sign in", field("API key", h("input", { name: "key", type: "password", required: true, autocomplete: "off" })), ({ key }) => {
      session.signIn(key);
      route();
    })));
}

function page(signal, me) {
  const [name = "", id] = location.hash.split("/").slice(1);
  const can = (scope) => me.scopes.includes("admin") || me.scopes.includes(scope);
  fill(nav, MENU.filter(([, , scope]) => !scope || can(scope)).map(([target, label]) =>
    h("a.nav-link", { href: `#/${target}`, "aria-current": target === name && "page" }, label)));
  if (!Object.hasOwn(VIEWS, name)) return [heading("Not found"), empty("There is no such page.")];
  return VIEWS[name]({ signal, can, me, id: id && decodeURIComponent(id) });
}

function route() {
  if (location.hash.startsWith("#key=")) {
    session.signIn(decodeURIComponent(location.hash.slice(5)));
    history.replaceState(null, "", "#/"); // keeps the key out of the address bar
  }
  leaving.abort();
  const { signal } = leaving = new AbortController();
  if (session.key) {
    triedKey = true;
    const out = h("button.btn.btn-link.px-0.mt-3", { onclick: session.signOut }, "Sign out");
    fill(main, loaded(signal, () => get("me"), (me) => page(signal, me)), h("div.text-end", out));
  } else {
    fill(nav);
    fill(main, signIn());
  }
}

addEventListener("hashchange", () => { route(); main.focus({ preventScroll: true }); scrollTo(0, 0); });
route();
