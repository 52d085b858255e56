import { href } from "../address.js";
import { get, path, send } from "../api.js";
import { cameraBadge } from "../cameras.js";
import { meant } from "../choosing.js";
import { h } from "../dom.js";
import { choice, filterBar, groupPicker, searchBox } from "../filters.js";
import { percent } from "../format.js";
import { action, dialog, field } from "../forms.js";
import { idInput } from "../names.js";
import { bar, card, empty, heading, hint, link, small, table } from "../parts.js";
import { paged, SELDOM } from "../region.js";
import { when } from "../time.js";

const SHOWS = {
  "": "All in use",
  trouble: "Cameras that need attention",
  retired: "Retired vehicles",
};

function add() {
  return dialog(
    "Add a vehicle",
    "Add",
    field("Vehicle id", idInput("vehicle", { name: "id", required: true }, false)),
    async (values) => {
      const id = await meant("vehicle", values.id, "expected");
      await send("PUT", path("vehicles/{vehicle_id}", id), {});
      location.hash = href("vehicles", id);
    },
  );
}

/** @param {Context} context */
export default function vehicles(context) {
  const { signal, group, params, can } = context;
  const wanted = {
    search: params.search,
    show: Object.hasOwn(SHOWS, params.show) ? params.show : "",
  };
  /**
   * @param {keyof typeof wanted} name
   * @returns {(value: string) => void}
   */
  const set = (name) => (value) => {
    wanted[name] = value;
    region.restart(wanted);
  };
  /** @param {string} cursor */
  const load = (cursor) =>
    get("cameras", {
      group,
      search: wanted.search,
      ...(wanted.show && { [wanted.show]: true }),
      limit: 25,
      cursor,
    });
  const region = paged(
    signal,
    load,
    (items) =>
      items.length
        ? [
            table(
              ["Vehicle", "Camera", "Sees the driver", "Last heard*"],
              items.map((item) => [
                h("a.name", { href: href("vehicles", item.vehicle_id) }, item.vehicle_id),
                cameraBadge(item),
                h(
                  "div.share",
                  item.coverage != null && h("div.wide-only", bar(item.coverage)),
                  percent(item.coverage),
                ),
                small(when(item.heard_at)),
              ]),
            ),
            hint("The share is of each vehicle's last ten minutes on the move."),
          ]
        : wanted.search || wanted.show || group
          ? empty("vehicles", "No vehicle matches")
          : empty(
              "vehicles",
              "No vehicles yet",
              "A vehicle appears with its first recording or booking.",
            ),
    { every: SELDOM, main: true },
  );
  return [
    heading("Vehicles", {
      below: "Each one's camera, and who drove",
      tools: [
        groupPicker(context),
        can("assign") && link("Import", "#/import"),
        can("admin") && action("Add a vehicle", add, "btn-primary"),
      ],
    }),
    card(
      null,
      filterBar(
        searchBox("Search vehicles", "Search by id", wanted.search, set("search")),
        choice("Show", SHOWS, wanted.show, set("show")),
      ),
      region,
    ),
  ];
}
