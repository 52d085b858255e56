// Signing in: through the fleet's identity provider, or with a key.

import { note, reopen } from "./address.js";
import { get, messageOf, send, session } from "./api.js";
import { h } from "./dom.js";
import { action, field, form } from "./forms.js";
import { card, heading, link } from "./parts.js";
import { loaded, silent } from "./region.js";

const FLEET = "gazeway-fleet"; // the one whose link was last opened in this browser
const ATTEMPT = "gazeway-sign-in"; // in this tab, while it is away at the provider

/** @param {Api.Offer} offer */
function throughProvider({ fleet_id: fleet, issuer }) {
  const leave = async () => {
    const { url, ticket } = await send("POST", "sign-in", { fleet_id: fleet });
    const place = location.hash.startsWith("#/sign-in") ? "#/" : location.hash;
    sessionStorage.setItem(ATTEMPT, JSON.stringify({ ticket, place }));
    location.assign(url);
  };
  return card(
    null,
    h("p", `Use your own account at ${new URL(issuer).host}.`),
    action("Sign in with your account", leave, "btn-primary"),
  );
}

/**
 * @param {AbortSignal} signal
 * @param {string} named The fleet whose link this is, if any.
 */
export function signInPage(signal, named) {
  const load = async () => {
    const offer = await get("sign-in", { fleet_id: named || localStorage.getItem(FLEET) });
    if (offer) localStorage.setItem(FLEET, offer.fleet_id);
    return offer ?? (named ? null : get("sign-in"));
  };
  return h(
    "div.narrow",
    heading("Sign in"),
    session.refused &&
      h(
        "p.alert.alert-warning",
        { role: "alert" },
        "That key is not valid, or your sign-in has ended. A key may be mistyped, revoked or expired.",
      ),
    silent(loaded(signal, load, (offer) => offer && throughProvider(offer))),
    card(
      null,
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
          if (location.hash.startsWith("#/sign-in")) note("#/");
          reopen();
        },
        { look: "btn-quiet" },
      ),
    ),
  );
}

/**
 * Where the provider sends the browser back to.
 * @param {string} fleet
 * @param {Texts} answer
 */
export function comingBack(fleet, { code, state, error }) {
  const { ticket, place } = JSON.parse(sessionStorage.getItem(ATTEMPT) ?? "{}");
  const again = `#/sign-in/${encodeURIComponent(fleet)}`;
  sessionStorage.removeItem(ATTEMPT);
  note(again); // keeps the code out of the history
  const status = h("div", { role: "status" }, h("p.loading", "Signing in…"));
  const finish = async () => {
    if (!ticket) throw new Error("This sign-in was not begun in this tab.");
    if (!code) throw new Error(`Your provider did not sign you in. It says: ${error}.`);
    const { key } = await send("POST", "sign-in/key", { fleet_id: fleet, ticket, state, code });
    session.signIn(key);
    note(place || "#/");
    reopen();
  };
  finish().catch((failure) => {
    const retry = Object.assign(link("Begin again", again, "btn-primary"), { onclick: reopen });
    status.replaceChildren(
      h("p.alert.alert-warning", messageOf(failure).replaceAll("`", "")),
      retry,
    );
  });
  return h("div.narrow", heading("Sign in"), status);
}
