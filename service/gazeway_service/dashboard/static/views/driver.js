import { href, hrefCarrying, reopen } from "../address.js";
import { all, get, path, send } from "../api.js";
import { trendCard } from "../charts/trend.js";
import { groupChoice } from "../choosing.js";
import { fill, h } from "../dom.js";
import { periodPicker, underWay } from "../filters.js";
import { NONE, words } from "../format.js";
import { action, check, dialog, field } from "../forms.js";
import { badge, card, columns, empty, heading, hint, link, list, small } from "../parts.js";
import { driverLinks, eraseDriver, exportDriver } from "../privacy.js";
import { recordingsOutside, recordingTable, rentalTable } from "../records.js";
import { loaded, OFTEN, SELDOM, SOMETIMES, silent } from "../region.js";
import { change, factorList, flags, noScore, scoreSummary } from "../scores.js";
import { periodName, when } from "../time.js";
import { coachingCard, eventsCard } from "./talks.js";

/** @param {Api.ProfileSummary[]} profiles */
function calibration(profiles) {
  const newest = [...Map.groupBy(profiles, (p) => `${p.vehicle_id} ${p.estimator}`).values()].map(
    ([first]) => first,
  );
  return newest.length
    ? list(
        newest.map((profile) => [
          badge(words(profile.calibration), "success"),
          profile.vehicle_id ?? "No vehicle given",
          small(
            `Version ${profile.version}, ${when(profile.updated_at)}`,
            !!profile.quality?.redo.length &&
              `. Redo: ${profile.quality.redo.map(words).join(", ")}`,
          ),
        ]),
      )
    : small("Provisional. It is learned after a minute of driving.");
}

/** @param {Api.Driver} who */
async function edit(who) {
  const groups = groupChoice("Groups", await all("groups"), who.groups);
  const content = [
    field("Name", h("input", { name: "name", value: who.name, maxlength: 200 })),
    groups,
    check("Retired: out of the ranking, with their records kept", "retired", who.retired),
  ];
  /** @param {Texts} values */
  const save = ({ name, retired }) =>
    send("PUT", path("drivers/{driver_id}", who.id), {
      name: name.trim() || null,
      groups: groups.read(),
      retired: !!retired,
    });
  if (await dialog(`Edit ${who.name ?? who.id}`, "Save", content, save)) reopen();
}

/**
 * @param {AbortSignal} signal
 * @param {string} id
 * @param {string | null} name
 */
function recordsCard(signal, id, name) {
  const erase = async () => {
    if (await eraseDriver(id, name)) location.hash = hrefCarrying("fleet");
  };
  return card(
    "The driver's own page",
    driverLinks(signal, id),
    h("h3", "All their records"),
    h(
      "div.tools",
      action("Export the driver", () => exportDriver(id)),
      action("Erase the driver", erase),
    ),
  );
}

/** @param {Context} context */
export default function driver(context) {
  const { signal, id, can, period, lastSeen } = context;

  /** @param {Api.DriverName} who */
  function body({ name }) {
    const badges = h("span");
    const editor = h("span");
    const standings = { Trend: h("span", NONE), Rank: h("span", NONE) };
    const factors = h("div");
    const live = h("div");
    // The rank needs the whole fleet's scores, so it comes by itself and is seldom asked for.
    const ranked = loaded(
      signal,
      () => get(path("drivers/{driver_id}", id), period),
      (who) => {
        fill(
          badges,
          flags(who),
          who.groups?.map((group) => badge(group)),
        );
        fill(editor, can("admin") && action("Edit", () => edit(who)));
        fill(standings.Trend, change(who, who.previous_score));
        fill(standings.Rank, who.rank ?? NONE);
        return null;
      },
      SELDOM,
    );

    const load = async () => {
      const found = await get(path("drivers/{driver_id}/distraction", id), period);
      return { ...found, now: !!found.now };
    };
    const summary = loaded(
      signal,
      load,
      (scored) => {
        fill(
          factors,
          scored.score == null ? small("There is no score in this period.") : factorList(scored),
        );
        fill(
          live,
          scored.now &&
            hint(badge("Live", "success"), h("a", { href: href("watch", id) }, "Watch now")),
        );
        return scored.score == null
          ? noScore(scored, lastSeen, "This driver has not been seen driving yet")
          : scoreSummary(scored, periodName(scored), standings);
      },
      OFTEN,
    );
    const shifts = rentalTable(signal, () => ({ ...period, driver_id: id }), {
      leaveOut: "Driver",
      nothing: () => empty("rentals", "No shifts or rentals in this period"),
    });
    return [
      heading(name ?? id, {
        above: ["Fleet", hrefCarrying("fleet")],
        badges,
        below: name && `Id ${id}`,
        tools: [editor, periodPicker(period)],
      }),
      underWay(signal, { driver_id: id }),
      recordingsOutside(signal, period, { driver_id: id }),
      card(null, summary, live, silent(ranked)),
      columns(
        [
          trendCard(signal, path("drivers/{driver_id}/series", id), period),
          eventsCard(context),
          card("Shifts and rentals", shifts),
          card("Recordings", recordingTable(signal, { ...period, driver_id: id })),
        ],
        [
          card("What makes the score", factors),
          coachingCard(context),
          can("admin") && recordsCard(signal, id, name),
          card(
            {
              title: "Calibration",
              tools:
                can("calibrate") && link("Calibrate", href("calibrate", id), "btn-quiet.btn-sm"),
            },
            loaded(
              signal,
              async () => (await get(path("drivers/{driver_id}/profiles", id))).items,
              calibration,
              SOMETIMES,
            ),
          ),
        ],
      ),
    ];
  }

  return loaded(
    signal,
    () => get("driver-names", { driver_id: id }),
    ({ items: [who] }) =>
      who
        ? body(who)
        : [
            heading("Not found"),
            card(
              null,
              empty(
                "drivers",
                `There is no driver with the id ${id}`,
                link("See the fleet", hrefCarrying("fleet")),
              ),
            ),
          ],
  );
}
