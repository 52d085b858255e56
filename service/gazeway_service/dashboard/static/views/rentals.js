import { download, withQuery } from "../api.js";
import { assign } from "../assigning.js";
import { filterBar, groupPicker, periodPicker, searchBox, underWay } from "../filters.js";
import { action } from "../forms.js";
import { card, empty, heading, link } from "../parts.js";
import { rentalTable } from "../records.js";
import { refreshAll } from "../region.js";

/** @param {Context} context */
export default function rentals(context) {
  const { signal, period, group, params, can } = context;
  let { search } = params;
  const filters = () => (search ? { search } : { ...period, group });
  const nothing = () =>
    search
      ? empty("rentals", "No shift or rental matches")
      : empty(
          "rentals",
          "No shifts or rentals in this period",
          "They say who drove which vehicle when.",
          can("assign") && link("Import bookings", "#/import"),
        );
  const region = rentalTable(signal, filters, { nothing, limit: 15, main: true });
  const box = searchBox("Search all rentals", "Reference, driver or vehicle", search, (value) => {
    search = value;
    region.restart({ search });
  });
  const add = async () => {
    if (await assign("Add a shift or rental")) await refreshAll();
  };
  const tools = [
    can("assign") && [
      action("Add one", add, "btn-quiet.btn-sm"),
      link("Import", "#/import", "btn-quiet.btn-sm"),
    ],
    action(
      "Export CSV",
      () => download(withQuery("assignments.csv", filters()), "rentals.csv"),
      "btn-quiet.btn-sm",
    ),
  ];
  return [
    heading("Rentals", {
      below: "Who had which vehicle, and how they drove",
      tools: [groupPicker(context), periodPicker(period)],
    }),
    underWay(signal),
    card(
      { title: "Shifts and rentals", below: "A search covers every period", tools },
      filterBar(box),
      region,
    ),
  ];
}
