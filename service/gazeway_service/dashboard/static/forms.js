// Fields, buttons that do something, and dialogs.

import { fill, h } from "./dom.js";
import { count, span, words } from "./format.js";
import { refreshAll } from "./region.js";

let fields = 0;

export function field(label, control, help) {
  const id = (control.id = `field-${++fields}`);
  control.classList.add(control.tagName === "SELECT" ? "form-select" : "form-control");
  if (help) control.setAttribute("aria-describedby", `${id}-help`);
  return h(
    "div.field",
    h("label", { for: id }, label),
    control,
    help && h("div.sub", { id: `${id}-help` }, help),
  );
}

export function grid(...items) {
  return h("div.fields", items);
}

export function select(name, options, chosen) {
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  return h(
    "select",
    { name },
    pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

export function check(label, name, checked = false) {
  return h(
    "label.form-check",
    h("input.form-check-input", { type: "checkbox", name, checked, value: "true" }),
    label,
  );
}

export function number(name, value, more) {
  return h("input", { name, value, type: "number", step: "any", min: 0, ...more });
}

export function zoneSelect(name, chosen, first = {}) {
  const zones = new Set(["UTC", chosen, ...Intl.supportedValuesOf("timeZone")].filter(Boolean));
  return select(
    name,
    [...Object.entries(first), ...[...zones].map((zone) => [zone, zone.replaceAll("_", " ")])],
    chosen ?? "",
  );
}

/** The API's names for the fields of `within` become their labels. */
function readable(message, within) {
  let text = message.replace(
    /`(\w+)\.(\d+)\.?(\w*)`/g,
    (_, name, index, part) => `${words(name)}, number ${+index + 1}${part && `, ${part}`}`,
  );
  for (const { name, labels } of within?.elements ?? []) {
    if (!/^\w+$/.test(name) || !labels?.length) continue;
    text = text.replace(
      new RegExp(name.includes("_") ? `\`?\\b${name}\\b\`?` : `\`${name}\``, "g"),
      () => `“${labels[0].textContent}”`,
    );
  }
  return text.replace(/, at \/assignments\/\w+/, "").replaceAll("`", "");
}

/** Runs `work` with the button disabled, and says beside it how that went. */
async function attempt(button, note, work, within) {
  const focused = document.activeElement === button;
  button.disabled = true;
  fill(note);
  try {
    fill(note, await work());
  } catch (error) {
    fill(note, h("span.text-danger-emphasis", readable(error.message, within)));
  }
  button.disabled = false;
  if (focused) button.focus({ preventScroll: true });
}

export function action(label, work, look = "btn-quiet", about = null) {
  const note = h("span.outcome", { role: "status" });
  const onclick = (event) => event.detail < 2 && attempt(button, note, work);
  const button = h(
    `button.btn.${look}`,
    { type: "button", onclick, "aria-label": about && `${label} ${about}` },
    label,
  );
  return h("span", button, note);
}

/** What `work` returns is shown until the next edit. */
export function form(label, content, work, { look = "btn-primary", beside } = {}) {
  const note = h("span.outcome", { role: "status" }),
    button = h(`button.btn.${look}`, label);
  let edits = 0;
  const onsubmit = (event) => {
    event.preventDefault();
    const before = edits,
      values = Object.fromEntries(new FormData(element));
    attempt(
      button,
      note,
      async () => {
        const said = await work(values);
        return edits === before && said;
      },
      element,
    );
  };
  const element = h(
    "form",
    {
      onsubmit,
      oninput: () => {
        edits++;
        fill(note);
      },
    },
    content,
    h("div.submit", button, beside, note),
  );
  return element;
}

/** Resolves to whether `work` was done. The dialog stays open while that fails. */
export function dialog(title, label, content, work = () => {}, look = "btn-primary") {
  return new Promise((resolve) => {
    const cancel = h(
      "button.btn.btn-quiet",
      { type: "button", autofocus: look === "btn-danger", onclick: () => box.close() },
      "Cancel",
    );
    const submit = async (values) => {
      await work(values);
      box.close("done");
    };
    const onclose = () => {
      box.remove();
      resolve(box.returnValue === "done");
    };
    const box = h(
      "dialog.panel",
      { "aria-label": title, onclose },
      h("h2.mb-3", title),
      form(label, content, submit, { look, beside: cancel }),
    );
    addEventListener("hashchange", () => box.close(), { once: true });
    document.body.appendChild(box).showModal();
  });
}

/** Names what goes, and how much, before `work` removes it. */
export function confirmed(title, label, text, work) {
  return dialog(title, label, h("div.mb-3", text), work, "btn-danger");
}

/** A small button that asks first. `about` names the thing, and `describe` says what goes with it. */
export function remover(label, about, describe, work) {
  return action(
    label,
    async () => {
      if (await confirmed(`${label} ${about}?`, label, await describe(), work)) await refreshAll();
    },
    "btn-quiet.btn-sm",
    about,
  );
}

/** `nouns` names each count that is worth saying. */
export function losses(counts, nouns) {
  const lines = Object.entries(nouns)
    .filter(([name]) => counts[name])
    .map(([name, noun]) => h("li", count(counts[name], ...[noun].flat())));
  if (counts.observed_seconds)
    lines.push(h("li", `${span(counts.observed_seconds)} of scored driving`));
  return lines.length > 0 && h("ul.my-2", lines);
}

export const HOLDINGS = {
  recordings: "recording",
  shared_recordings: ["part of a shared recording", "parts of shared recordings"],
  events: "event",
  disputed_events: "open dispute",
  evidence: ["still or clip", "stills and clips"],
  videos: "kept video",
  assignments: ["shift or rental", "shifts and rentals"],
  profiles: "calibration",
  coachings: "coaching note",
};
