// The policy's thresholds, and the zone set.

import { send, withQuery } from "../../api.js";
import { fill, h } from "../../dom.js";
import { words } from "../../format.js";
import { check, field, form, grid, number, numbers, select, shownWhile } from "../../forms.js";
import { hint } from "../../parts.js";

const PRESETS = {
  euro_ncap: "Modelled on Euro NCAP",
  eu_addw: "Modelled on EU ADDW",
  attend: "Modelled on AttenD",
};
const MAIN = [
  "long_glance_seconds",
  "time_sharing_seconds",
  "phone_seconds",
  "smoking_seconds",
  "seat_belt_seconds",
  "closure_seconds",
  "drowsy_signs",
  "min_speed_kmh",
];

const rescoring = () => check("Apply it to past recordings too", "rescore");

/**
 * @param {Api.Policy} current
 * @param {Api.Policy[]} presets
 * @param {Api.ThresholdInfo[]} thresholds
 */
export function policy(current, presets, thresholds) {
  const area = h("div");
  /** @param {Api.Policy} values */
  const draw = (values) => {
    /** @param {Api.ThresholdInfo} threshold */
    const one = ({ name, optional, description }) =>
      field(
        words(name).replace("kmh", "(km/h)"),
        number(name, Reflect.get(values, name), {
          required: !optional,
          placeholder: optional && "Off",
        }),
        [
          description
            .replace(/ Null turns[^.]*\./, "")
            .replace(/`(\w+)`/g, (_, term) => `“${words(term).toLowerCase()}”`),
          optional && " Empty is off.",
        ],
      );
    const steps = values.alert_step_seconds.map((value, index) =>
      field(
        `Seconds to alert level ${index + 2}`,
        number(`step${index}`, value, { required: true }),
      ),
    );
    const rest = h(
      "details.mb-3",
      h("summary.mb-2", "All thresholds"),
      grid(thresholds.filter(({ name }) => !MAIN.includes(name)).map(one), steps),
    );
    rest.addEventListener(
      "invalid",
      () => {
        rest.open = true;
      },
      true,
    );
    fill(area, grid(thresholds.filter(({ name }) => MAIN.includes(name)).map(one)), rest);
  };
  const preset = select("preset", PRESETS, current.preset);
  preset.onchange = () => draw(presets.find((item) => item.preset === preset.value) ?? current);
  draw(current);
  return form(
    "Save the policy",
    [grid(field("Preset", preset)), area, rescoring()],
    async ({ rescore, preset: name, step0, step1, ...values }) => {
      if (+step0 > +step1) throw new Error("Alert level 3 cannot come before level 2.");

      await send("PUT", withQuery("policy", { rescore }), {
        preset: name,
        alert_step_seconds: [+step0, +step1],
        ...numbers(values),
      });
      return "Saved.";
    },
    { draft: "Policy" },
  );
}

/** @param {Api.ZoneSet} current */
export function zones(current) {
  const sets = { full: "All zones", six: "Six zones", seven: "Seven zones", own: "Our own" };
  const choice = select("set", sets, current.name in sets ? current.name : "own");
  const rows = h("div");
  /** @type {Map<Element, () => object>} */
  const readers = new Map();
  /** @param {() => void} change */
  const edited = (change) => () => {
    change();
    rows.dispatchEvent(new Event("input", { bubbles: true }));
  };
  /** @param {Partial<Api.Zone>} zone */
  const row = ({ name = "", kind = "distracting", yaw, pitch, phone = false }) => {
    const inputs = {
      name: h("input", {
        value: name,
        required: true,
        pattern: "[A-Za-z][A-Za-z0-9_ \\-]{0,39}",
        title: "Up to 40 letters, digits and spaces, beginning with a letter.",
      }),
      kind: select(null, { road: "Road", driving: "Driving", distracting: "Distracting" }, kind),
      yaw: number(null, yaw, { min: -120, max: 120 }),
      pitch: number(null, pitch, { min: -80, max: 80 }),
    };

    const element = h(
      "div.zone-row",
      field("Name", inputs.name),
      field("Kind", inputs.kind),
      field("Right °", inputs.yaw),
      field("Up °", inputs.pitch),
      h(
        "div.field",
        h(
          "button.btn.btn-quiet",
          {
            type: "button",
            "aria-label": `Remove the zone ${name}`,
            onclick: edited(() => element.remove()),
          },
          "×",
        ),
      ),
    );
    readers.set(element, () => ({
      name: inputs.name.value,
      kind: inputs.kind.value,
      ...numbers({ yaw: inputs.yaw.value, pitch: inputs.pitch.value }),
      phone,
    }));
    return element;
  };
  const editor = h(
    "fieldset.mb-3",
    fill(rows, current.zones.map(row)),
    h(
      "button.btn.btn-quiet",
      { type: "button", onclick: edited(() => rows.append(row({}))) },
      "Add a zone",
    ),
    hint(
      "Angles are from the road ahead. " +
        "Leave them empty for a built-in zone, or to place it by calibration.",
    ),
  );
  shownWhile(editor, choice, "own");
  return form(
    "Save the zones",
    [grid(field("Zone set", choice)), editor, rescoring()],
    async ({ set, rescore }) => {
      await send(
        "PUT",
        withQuery("zones", { rescore }),
        set === "own"
          ? { zones: [...rows.children].map((item) => readers.get(item)?.()) }
          : { name: set },
      );
      return "Saved.";
    },
  );
}
