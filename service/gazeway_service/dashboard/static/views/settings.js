import { all, get, path, send } from "../api.js";
import { fill, h } from "../dom.js";
import { when, words } from "../format.js";
import { action, badge, card, empty, field, form, heading, list, loaded, select } from "../parts.js";

const PRESETS = { euro_ncap: "Modelled on Euro NCAP", eu_addw: "Modelled on EU ADDW", attend: "Modelled on AttenD" };
const DISABLED = { gone: "The receiver answered 410 Gone.", failing: "Nothing got through for five days.", manual: "An admin turned it off." };
const MAIN = ["long_glance_seconds", "time_sharing_seconds", "phone_seconds", "closure_seconds", "drowsy_signs", "min_speed_kmh"];

const grid = (fields) => h("div.row.gx-3", fields.map((item) => h("div.col-sm-6", item)));
const number = (name, value) => h("input", { name, value, type: "number", step: "any", min: 0 });
const rescoring = () => h("label.form-check.mt-2", h("input.form-check-input", { type: "checkbox", name: "rescore" }), "Apply it to past recordings too");
const secret = (what, text) => [`Copy this ${what} now. It is shown only once: `, h("kbd.user-select-all", text)];

function policy([current, { items: presets }]) {
  const thresholds = h("div");
  const draw = ({ preset, alert_step_seconds: steps, ...values }) => {
    const fields = (names) => grid(names.map((name) => field(words(name).replace("kmh", "(km/h)"), number(name, values[name]))));
    fill(thresholds, fields(MAIN), h("details", h("summary.mb-2", "All thresholds. An empty one is off."),
      fields(Object.keys(values).filter((name) => !MAIN.includes(name))),
      grid(steps.map((value, index) => field(`Seconds to alert level ${index + 2}`, number(`step${index}`, value))))));
  };
  const preset = select("preset", PRESETS, current.preset);
  preset.onchange = () => draw(presets.find((item) => item.preset === preset.value));
  draw(current);
  return form("Save the policy", [field("Preset", preset), thresholds, rescoring()], async ({ rescore, preset: name, step0, step1, ...values }) => {
    const numbers = Object.entries(values).map(([key, value]) => [key, value === "" ? null : +value]);
    await send("PUT", `policy?rescore=${!!rescore}`, { preset: name, alert_step_seconds: [+step0, +step1], ...Object.fromEntries(numbers) });
    return "Saved.";
  });
}

function zones(current) {
  const sets = { full: "All zones", six: "Six zones", seven: "Seven zones", own: "Our own" };
  const choice = select("name", sets, current.name in sets ? current.name : "own");
  const rows = h("div");
  const row = ({ name = "", kind = "distracting", yaw, pitch, phone = false }) => {
    const inputs = {
      name: h("input", { value: name, required: true }), kind: select(null, { road: "Road", driving: "Driving", distracting: "Distracting" }, kind),
      yaw: h("input", { type: "number", step: "any", value: yaw }), pitch: h("input", { type: "number", step: "any", value: pitch }),
    };
    const angle = (input) => input.value === "" ? null : +input.value;
    const element = h("div.row.gx-2.align-items-end", h("div.col-6.col-md-4", field("Name", inputs.name)), h("div.col-6.col-md-3", field("Kind", inputs.kind)),
      h("div.col", field("Right °", inputs.yaw)), h("div.col", field("Up °", inputs.pitch)),
      h("div.col-auto.mb-2", h("button.btn.btn-outline-secondary", { type: "button", "aria-label": `Remove the zone ${name}`, onclick: () => element.remove() }, "×")));
    element.read = () => ({ name: inputs.name.value, kind: inputs.kind.value, yaw: angle(inputs.yaw), pitch: angle(inputs.pitch), phone });
    return element;
  };
  const editor = h("fieldset", fill(rows, current.zones.map(row)),
    h("p.small.text-body-secondary", "Angles are from the road ahead. Leave them empty for a built-in zone, or to place it by calibration."),
    h("button.btn.btn-outline-primary", { type: "button", onclick: () => rows.append(row({})) }, "Add a zone"));
  (choice.onchange = () => { editor.hidden = editor.disabled = choice.value !== "own"; })();
  return form("Save the zones", [field("Zone set", choice), editor, rescoring()], async ({ name, rescore }) => {
    await send("PUT", `zones?rescore=${!!rescore}`, name === "own" ? { zones: [...rows.children].map((item) => item.read()) } : { name });
    return "Saved.";
  });
}

function retention(options) {
  const fields = grid([
    field("Evidence for each event", select("evidence", { off: "None", still: "A still", clip: "A still and a short clip" }, options.evidence)),
    field("Days to keep it", number("evidence_days", options.evidence_days)),
    ...["video", "observation", "landmark"].map((kind) => field(`${words(kind)} days`, number(`${kind}_days`, options[`${kind}_days`]))),
  ]);
  return form("Save retention", [h("p.small.text-body-secondary", "With 0 video days, video is deleted once it has been analysed."), fields], async (values) => {
    await send("PATCH", "options", values);
    return "Saved.";
  });
}

function removable(signal, kind, nothing, describe, keep = () => false) {
  const remove = (item) => async () => {
    if (!confirm("Remove this for good?")) return;
    await send("DELETE", path`${kind}/${item.id}`);
    await region.refresh();
  };
  const region = loaded(signal, () => all(kind), (items) => items.length ? list(items.map((item) =>
    h("div.d-flex.gap-2.justify-content-between.align-items-center", h("div", describe(item)), !keep(item) && action("Remove", remove(item), "btn-outline-secondary"))))
    : h("p.text-body-secondary", nothing));
  return region;
}

function keys(signal, me) {
  const region = removable(signal, "keys", "No keys.", (key) => [key.name, " ", key.scopes.map((scope) => badge(scope)),
    (key.vehicle_id || key.groups) && badge(`Only ${key.vehicle_id ?? key.groups.join(", ")}`, "info"), key.id === me.id && badge("In use here", "info")], (key) => key.id === me.id);
  const scopes = { read: "Read", review: "Read and review", publish: "Publish, for a vehicle", "publish read calibrate": "Calibrate a driver", assign: "Assign drivers, for a booking system", admin: "Everything" };
  const fields = grid([field("Name of the new key", h("input", { name: "name", required: true })), field("It may", select("scopes", scopes)),
    field("Only for the vehicle (optional)", h("input", { name: "vehicle", maxlength: 128 }))]);
  return [region, form("Make a key", fields, async ({ name, scopes: chosen, vehicle }) => {
    const made = await send("POST", "keys", { name, scopes: chosen.split(" "), vehicle_id: vehicle.trim() || null });
    region.refresh();
    return secret("key", made.key);
  })];
}

function webhooks(signal) {
  const log = (hook) => loaded(signal, () => get(path`webhooks/${hook.id}/deliveries?limit=1`), ({ items: [last] }) =>
    h("span.small.text-body-secondary", last ? `Last message ${when(last.created_at)}: ${last.status}. ${last.attempts.at(-1)?.error ?? ""}` : "Nothing sent yet."));
  // Outside the list, since drawing that again would take a new secret away.
  const outcome = h("p.text-break", { role: "status" });
  const control = (label, work) => action(label, async () => {
    const text = await work();
    if (text) fill(outcome, text);
    await region.refresh();
  }, "btn-outline-secondary.btn-sm");
  const describe = (hook) => {
    const url = path`webhooks/${hook.id}`;
    const rotate = async () => confirm("Make a new secret? The old one signs too for 24 hours.")
      && secret("signing secret", (await send("POST", `${url}/rotate`, {})).secret);
    const replay = async () => `Messages queued again: ${(await send("POST", `${url}/replay`, {})).replayed}.`;
    return [
      h("div.text-break", hook.url, " ", !hook.enabled && badge("Disabled", "danger"), hook.paused_until && badge(`Paused until ${when(hook.paused_until)}`, "warning")),
      !hook.enabled && h("div.small", `${DISABLED[hook.disabled_reason]} Since ${when(hook.disabled_at)}, its messages are kept for a replay.`),
      hook.old_secrets_until && h("div.small", `The old secret signs too until ${when(hook.old_secrets_until)}.`),
      log(hook),
      h("div.d-flex.flex-wrap.gap-1.mt-1",
        control(hook.enabled ? "Disable" : "Enable", async () => { await send("PATCH", url, { enabled: !hook.enabled }); }),
        hook.enabled && control("Replay failed", replay),
        control("Rotate the secret", rotate),
        hook.old_secrets_until && control("Stop the old secret", () => send("DELETE", `${url}/old-secrets`))),
    ];
  };
  const region = removable(signal, "webhooks", "No webhooks.", describe);
  return [region, outcome, form("Add a webhook", field("URL for events and ended recordings", h("input", { name: "url", type: "url", required: true })), async (body) => {
    const made = await send("POST", "webhooks", body);
    region.refresh();
    return secret("signing secret", made.secret);
  })];
}

export default function settings({ signal, can, me }) {
  if (!can("admin")) return [heading("Settings"), card(null, empty(`Settings need an admin key. You are signed in as ${me.name}.`))];
  return [heading("Settings"), h("div.row.gx-3",
    h("div.col-lg-6",
      card("Policy", loaded(signal, () => Promise.all([get("policy"), get("policy/presets")]), policy)),
      card("Zones", loaded(signal, () => get("zones"), zones))),
    h("div.col-lg-6", card("Retention", loaded(signal, () => get("options"), retention)), card("Keys", keys(signal, me)), card("Webhooks", webhooks(signal))))];
}
