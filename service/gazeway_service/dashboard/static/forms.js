// Fields, buttons that do something, and dialogs.

import { address, reopen } from "./address.js";
import { messageOf } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { keepEdits, valuesOf } from "./drafts.js";
import { words } from "./format.js";

let fields = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [help]
 */
export function field(label, control, help) {
  const id = `field-${++fields}`;
  control.id = id;
  if (help) control.setAttribute("aria-describedby", `${id}-help`);
  return h(
    "div.field",
    h("label", { for: id }, label),
    control,
    help && h("div.sub", { id: `${id}-help` }, help),
  );
}

/** @param {...Child} items */
export function grid(...items) {
  return h("div.fields", items);
}

/**
 * @param {string | null} name
 * @param {Choices} options
 * @param {string} [chosen]
 */
export function select(name, options, chosen) {
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  return h(
    "select",
    { name },
    pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/**
 * @param {string} label
 * @param {string} name
 * @param {boolean} [checked]
 */
export function check(label, name, checked = false) {
  return h("label.check", h("input", { type: "checkbox", name, checked, value: "true" }), label);
}

/**
 * The fields show, and count in their form, only while `control` has this value.
 * @param {HTMLFieldSetElement} fieldset
 * @param {HTMLSelectElement} control
 * @param {string} value
 */
export function shownWhile(fieldset, control, value) {
  const follow = () => {
    fieldset.hidden = control.value !== value;
    fieldset.disabled = fieldset.hidden;
  };
  control.addEventListener("change", follow);
  follow();
}

/**
 * @param {string | null} name
 * @param {number | null | undefined} value
 * @param {Properties} [more]
 */
export function number(name, value, more) {
  return h("input", { name, value, type: "number", step: "any", min: 0, ...more });
}

/**
 * The values of number fields, with null for each that is empty.
 * @param {Texts} values
 */
export function numbers(values) {
  return Object.fromEntries(
    Object.entries(values).map(([name, text]) => [name, text === "" ? null : +text]),
  );
}

/**
 * @param {string} name
 * @param {string | null} chosen
 * @param {Texts} [first]
 */
export function zoneSelect(name, chosen, first = {}) {
  const zones = new Set(["UTC", chosen || "UTC", ...Intl.supportedValuesOf("timeZone")]);
  return select(
    name,
    [...Object.entries(first), ...[...zones].map((zone) => [zone, zone.replaceAll("_", " ")])],
    chosen ?? "",
  );
}

/**
 * The API's names for the fields of `within` become their labels.
 * @param {string} message
 * @param {HTMLFormElement} [within]
 */
function readable(message, within) {
  let text = message.replace(
    /`(\w+)\.(\d+)\.?(\w*)`/g,
    (_, name, index, part) => `${words(name)}, number ${+index + 1}${part && `, ${part}`}`,
  );
  for (const label of within?.querySelectorAll("label") ?? []) {
    const name = label.control?.getAttribute("name") ?? "";
    if (!/^\w+$/.test(name)) continue;
    text = text.replace(
      new RegExp(name.includes("_") ? `\`?\\b${name}\\b\`?` : `\`${name}\``, "g"),
      () => `“${label.textContent}”`,
    );
  }
  return text.replace(/, at \/assignments\/\w+/, "").replaceAll("`", "");
}

/**
 * Runs `work` with the button disabled, and says beside it how that went.
 * @param {HTMLButtonElement} button
 * @param {HTMLElement} note
 * @param {Work} work
 * @param {HTMLFormElement} [within]
 */
async function attempt(button, note, work, within) {
  const focused = document.activeElement === button;
  button.disabled = true;
  fill(note);
  try {
    const said = await work();
    fill(note, typeof said === "string" && said);
  } catch (error) {
    announce(note, h("span.text-danger-emphasis", readable(messageOf(error), within)));
  }
  button.disabled = false;
  if (focused) button.focus({ preventScroll: true });
}

/**
 * @param {string} label
 * @param {Work} work
 * @param {string} [look]
 * @param {string | null} [about]
 */
export function action(label, work, look = "btn-quiet", about = null) {
  const note = h("span.outcome", { role: "status" });
  /** @param {MouseEvent} event */
  const onclick = (event) => event.detail < 2 && attempt(button, note, work);
  /** @type {HTMLButtonElement} */
  const button = h(
    `button.btn.${look}`,
    { type: "button", onclick, "aria-label": about && `${label} ${about}` },
    label,
  );
  return h("span", button, note);
}

/**
 * What `work` returns is shown until the next edit. With `draft`, its edits are kept under that
 * name until they are saved or the form is reset.
 * @param {string} label
 * @param {Child} content
 * @param {Work<[values: Texts]>} work
 * @param {{look?: string, beside?: Child, draft?: string}} [options]
 */
export function form(label, content, work, { look = "btn-primary", beside, draft } = {}) {
  const note = h("span.outcome", { role: "status" });
  const button = h(`button.btn.${look}`, label);
  let edits = 0;
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const before = edits;
    const values = valuesOf(element);
    attempt(
      button,
      note,
      async () => {
        const said = await work(values);
        if (edits === before) kept?.forget();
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
  const kept = draft ? keepEdits(element, `${address().id} ${draft}`) : null;
  element.onreset = () => kept?.forget();
  if (kept?.restored) {
    const onclick = () => {
      kept.forget();
      reopen();
    };
    fill(
      note,
      "These changes are not saved yet. ",
      h("button.btn.btn-sm.btn-quiet", { type: "button", onclick }, "Discard"),
    );
  }
  return element;
}

/**
 * Resolves to whether `work` was done. The dialog stays open while that fails.
 * @param {string} title
 * @param {string} label
 * @param {Child} content
 * @param {Work<[values: Texts]>} [work]
 * @param {string} [look]
 * @returns {Promise<boolean>}
 */
export function dialog(title, label, content, work = () => {}, look = "btn-primary") {
  return new Promise((resolve) => {
    const cancel = h(
      "button.btn.btn-quiet",
      { type: "button", autofocus: look === "btn-danger", onclick: () => box.close("cancelled") },
      "Cancel",
    );
    /** @param {Texts} values */
    const submit = async (values) => {
      await work(values);
      box.close("done");
    };
    const onclose = () => {
      // Back and Escape keep what was typed, since either is easily pressed by mistake.
      if (box.returnValue === "cancelled") box.querySelector("form")?.reset();
      box.remove();
      resolve(box.returnValue === "done");
    };
    /** @type {HTMLDialogElement} */
    const box = h(
      "dialog.panel",
      { "aria-label": title, onclose },
      h("h2.mb-3", title),
      form(label, content, submit, { look, beside: cancel, draft: title }),
    );
    addEventListener("hashchange", () => box.close(), { once: true });
    document.body.appendChild(box).showModal();
  });
}
