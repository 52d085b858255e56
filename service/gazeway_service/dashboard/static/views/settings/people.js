// The fleet's identity provider, and what its people may do.

import { all, get, send } from "../../api.js";
import { groupChoice } from "../../choosing.js";
import { fill, h } from "../../dom.js";
import { action, field, form, grid, number, select } from "../../forms.js";
import { hint, small } from "../../parts.js";
import { loaded, SELDOM } from "../../region.js";
import { confirmed } from "../../removal.js";
import { SCOPES } from "./access.js";

const { publish, assign, ...ROLES } = SCOPES; // those two are for machines

/**
 * @param {string | null} name
 * @param {string | undefined} value
 * @param {Properties} [more]
 */
const text = (name, value, more) =>
  h("input", { name, value, required: true, maxlength: 500, autocomplete: "off", ...more });

/**
 * `offer` gives it the fleet's groups, and `read` its grant.
 * @param {Api.Grant} grant
 * @param {Api.Group[]} known
 */
function grantRow(grant, known) {
  const [claim, value] = [grant.claim, grant.value].map((given) => text(null, given));
  const chosen = grant.scopes.join(" ");
  const scopes = select(null, { [chosen]: grant.scopes.join(", "), ...ROLES }, chosen);
  const boxes = h("div");
  let held = { read: () => grant.groups ?? [] };
  /** @param {{id: string, name?: string | null}[]} groups */
  const offer = (groups) => {
    // One that is gone stays ticked, or the grant would quietly widen to the whole fleet.
    const gone = held.read().filter((id) => !groups.some((group) => group.id === id));
    const listed = [...groups, ...gone.map((id) => ({ id, name: `${id} (removed)` }))];
    const choice = groupChoice("Only in the groups (optional)", listed, held.read());
    held = choice;
    fill(boxes, listed.length > 0 && choice);
  };
  offer(known);
  const raise = () => row.previousElementSibling?.before(row);
  /** @type {HTMLElement} */
  const row = h(
    "li",
    grid(field("Anyone whose claim", claim), field("Has the value", value), field("May", scopes)),
    boxes,
    h(
      "div.tools",
      action("Move up", raise, "btn-quiet.btn-sm.raise", "this grant"),
      action("Remove", () => row.remove(), "btn-quiet.btn-sm", "this grant"),
    ),
  );
  const read = () => ({
    claim: claim.value,
    value: value.value,
    scopes: scopes.value.split(" "),
    groups: held.read().length ? held.read() : null,
  });
  return Object.assign(row, { offer, read });
}

/**
 * @param {AbortSignal} signal
 * @param {Api.Grant[]} grants
 */
function grantList(signal, grants) {
  /** @type {Api.Group[]} */
  let known = [];
  const list = h(
    "ol.rows.grants",
    grants.map((grant) => grantRow(grant, known)),
  );
  const rows = () => /** @type {ReturnType<typeof grantRow>[]} */ ([...list.children]);
  const add = () =>
    list.append(grantRow({ claim: "groups", value: "", scopes: ["review"] }, known));
  const follow = loaded(
    signal,
    () => all("groups"),
    (groups) => {
      known = groups;
      for (const row of rows()) row.offer(groups);
      return h("div.mb-3", action("Add a grant", add, "btn-quiet.btn-sm"));
    },
    SELDOM,
  );
  return { content: [list, follow], read: () => rows().map((row) => row.read()) };
}

/**
 * It keeps no draft, which would hold the secret.
 * @param {AbortSignal} signal
 * @param {Api.Key} me
 * @param {Api.IdentityProvider | null} provider
 */
function providerForm(signal, me, provider) {
  const here = provider?.dashboard_url ?? location.href.replace(/[?#].*/, "");
  const address = text("dashboard_url", here, { type: "url" });
  const secret = text("client_secret", "", { type: "password", autocomplete: "new-password" });
  const grants = grantList(signal, provider?.grants ?? []);
  const [redirect, link] = [h("kbd.user-select-all"), h("p")];
  const remove = action("Remove the provider", async () => {
    const warning = "All people are signed out, and only keys can sign in.";
    const work = () => send("DELETE", "identity-provider");
    if (!(await confirmed("Remove the provider?", "Remove", warning, work))) return;
    show(null);
  });
  /** @param {Api.IdentityProvider | null} stored */
  const show = (stored) => {
    fill(link, stored && ["People sign in at ", h("kbd.user-select-all", stored.link)]);
    Object.assign(secret, { value: "", required: !stored, placeholder: stored ? "Stored" : "" });
    link.hidden = !stored;
    remove.hidden = !stored;
  };
  const showRedirect = () =>
    fill(redirect, `${address.value.replace(/\/+$/, "")}/signed-in/${me.fleet_id}`);
  address.oninput = showRedirect;
  showRedirect();
  show(provider);
  return form(
    "Save the sign-in",
    [
      link,
      h("p", "At your provider, add a web application with the redirect URI ", redirect),
      grid(
        field("Issuer", text("issuer", provider?.issuer, { type: "url", placeholder: "https://" })),
        field("Client id", text("client_id", provider?.client_id)),
        field("Client secret", secret, "It is never shown again."),
        field("This dashboard's address", address),
        field("Scopes to ask for", text("scope", provider?.scope ?? "openid profile email")),
        field(
          "Hours that a sign-in lasts",
          number("hours", provider?.hours ?? 12, { required: true, min: 0.1, max: 168 }),
        ),
      ),
      h("h3", "Grants"),
      h(
        "div.mb-2",
        small(
          "The first that covers a person says what they may do. Later ones that allow the same ",
          "add their groups. A person with no grant is not let in.",
        ),
      ),
      grants.content,
      h("div.mb-2", hint(`Any change signs all people out${me.person ? ", you too" : ""}.`)),
    ],
    async ({ issuer, client_id: client, client_secret: typed, scope, hours }) => {
      const terms = {
        issuer,
        client_id: client,
        dashboard_url: address.value,
        scope,
        hours: +hours,
      };
      const change = { ...terms, client_secret: typed || null, grants: grants.read() };
      show(await send("PUT", "identity-provider", change));
      return "Saved.";
    },
    { beside: remove },
  );
}

/**
 * @param {AbortSignal} signal
 * @param {Api.Key} me
 */
export function people(signal, me) {
  return loaded(
    signal,
    () => get("identity-provider"),
    (provider) => providerForm(signal, me, provider),
  );
}
