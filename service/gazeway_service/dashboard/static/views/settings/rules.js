// The policy's thresholds, and the zone set.

import { send } from "../../api.js";
import { fill, h } from "../../dom.js";
import { words } from "../../format.js";
import { check, field, form, grid, number, select } from "../../forms.js";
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
  "closure_seconds",
  "drowsy_signs",
  "min_speed_kmh",
];

const rescoring = () => check("Apply it to past recordings too", "rescore");

export function policy(current, presets, thresholds) {
  const area = h("div");
  const draw = (values) => {
    const one = ({ name, optional, description }) =>
      field(
        words(name).replace("kmh", "(km/h)"),
        number(name, values[name], { required: !optional, placeholder: optional && "Off" }),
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
  preset.onchange = () => draw(presets.find((item) => item.preset === preset.value));
  draw(current);
  return form(
    "Save the policy",
    [grid(field("Preset", preset)), area, rescoring()],
    async ({ rescore, preset: name, step0, step1, ...values }) => {
      if (+step0 > +step1) throw new Error("Alert level 3 cannot come before level 2.");
      const numbers = Object.entries(values).map(([key, value]) => [
        key,
        value === "" ? null : +value,
      ]);
      await send("PUT", `policy?rescore=${!!rescore}`, {
        preset: name,
        alert_step_seconds: [+step0, +step1],
        ...Object.fromEntries(numbers),
      });
      return "Saved.";
    },
  );
}

export function zones(current) {
  const sets = { full: "All zones", six: "Six zones", seven: "Seven zones", own: "Our own" };
  const choice = select("set", sets, current.name in sets ? current.name : "own"),
    rows = h("div");
  const edited = (change) => () => {
    change();
    rows.dispatchEvent(new Event("input", { bubbles: true }));
  };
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
    const angle = (input) => (input.value === "" ? null : +input.value);
    const element = h(
      "div.row.gx-2.align-items-end",
      h("div.col-6.col-md-4", field("Name", inputs.name)),
      h("div.col-6.col-md-3", field("Kind", inputs.kind)),
      h("div.col", field("Right °", inputs.yaw)),
      h("div.col", field("Up °", inputs.pitch)),
      h(
        "div.col-auto.field",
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
    element.read = () => ({
      name: inputs.name.value,
      kind: inputs.kind.value,
      yaw: angle(inputs.yaw),
      pitch: angle(inputs.pitch),
      phone,
    });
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
      "Angles are from the road ahead. Leave them empty for a built-in zone, or to place it by calibration.",
    ),
  );
  (choice.onchange = () => {
    editor.hidden = editor.disabled = choice.value !== "own";
  })();
  return form(
    "Save the zones",
    [grid(field("Zone set", choice)), editor, rescoring()],
    async ({ set, rescore }) => {
      await send(
        "PUT",
        `zones?rescore=${!!rescore}`,
        set === "own" ? { zones: [...rows.children].map((item) => item.read()) } : { name: set },
      );
      return "Saved.";
    },
  );
}
