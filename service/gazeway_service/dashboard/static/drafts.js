// Unfinished work, kept in this tab until it is saved, so that Back or a reload loses none.

import { session } from "./api.js";

/**
 * Each key and each link has its own, so that nobody is handed another's draft.
 * @param {string} name
 */
function place(name) {
  return `gazeway-draft ${(session.link ?? session.key)?.slice(-8)} ${name}`;
}

/**
 * @template Value
 * @param {string} name
 * @param {Value} otherwise
 * @returns {Value}
 */
export function recall(name, otherwise) {
  return JSON.parse(sessionStorage.getItem(place(name)) ?? "null") ?? otherwise;
}

/**
 * @param {string} name
 * @param {unknown} value Null forgets it.
 */
export function keep(name, value) {
  if (value === null) sessionStorage.removeItem(place(name));
  else sessionStorage.setItem(place(name), JSON.stringify(value));
}

/** @param {HTMLFormElement} form */
export function valuesOf(form) {
  return /** @type {Texts} */ (Object.fromEntries(new FormData(form)));
}

/**
 * Puts back what was typed into this form and not saved, and keeps what is typed from now on.
 * A draft is for the values that it started from, so it never hides a change made elsewhere.
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function keepEdits(form, name) {
  const fullName = () => `${name} ${JSON.stringify(valuesOf(form))}`;
  let stored = fullName();
  const draft = recall(stored, /** @type {Texts | null} */ (null));
  if (draft) restore(form, draft);
  form.addEventListener("input", () => keep(stored, fullName() === stored ? null : valuesOf(form)));
  const forget = () => {
    keep(stored, null);
    stored = fullName();
  };
  return { restored: !!draft, forget };
}

/**
 * @param {HTMLFormElement} form
 * @param {Texts} values
 */
function restore(form, values) {
  // The list is live, since a choice can replace the fields that follow it.
  for (const element of form.elements) {
    const control = /** @type {HTMLInputElement} */ (element);
    if (control.type === "checkbox") control.checked = control.name in values;
    else if (control.type === "radio") control.checked = control.value === values[control.name];
    else if (control.name in values && control.value !== values[control.name]) {
      control.value = values[control.name];
      control.dispatchEvent(new Event("change"));
    }
  }
}
