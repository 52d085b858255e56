import { href, hrefInPeriod, reopen } from "../address.js";
import { download, get, path, query, send } from "../api.js";
import { trendCard } from "../charts/trend.js";
import { coachingList } from "../coaching.js";
import { fill, h } from "../dom.js";
import { eventList, standing } from "../events.js";
import { periodPicker, underWay } from "../filters.js";
import { commas, count, NONE, words } from "../format.js";
import { action, check, dialog, field, remover } from "../forms.js";
import { badge, card, columns, empty, heading, hint, link, list, small } from "../parts.js";
import { driverLinks, eraseDriver, exportDriver } from "../privacy.js";
import { recordingTable, rentalTable } from "../records.js";
import { loaded, OFTEN, paged, refreshAll, SELDOM, SOMETIMES } from "../region.js";
import { change, factorList, flags, noScore, scoreSummary } from "../scores.js";
import { periodName, when } from "../time.js";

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

/** @param {Context} context */
function eventsCard({ signal, id, period, can }) {
  /** @type {Map<string, Api.Event>} */
  const chosen = new Map();
  const filters = { ...period, driver_id: id };
  /** @param {Api.Event} event */
  const coachable = (event) => standing(event) === "counts" && event.review?.status !== "disputed";
  /** @param {Api.Event} event */
  const tick = (event) =>
    h("input", {
      type: "checkbox",
      checked: chosen.has(event.id),
      disabled: !coachable(event),
      "aria-label": `Pick ${words(event.type)} of ${when(event.started_at)}`,
      onchange: () => chosen.delete(event.id) || chosen.set(event.id, event),
    });
  const coach = async () => {
    if (!chosen.size) return "Tick the events to talk about first.";
    const note = h("textarea", { name: "note", rows: 4, required: true, maxlength: 2000 });
    const content = [
      h(
        "ul",
        [...chosen.values()].map((event) =>
          h("li", `${words(event.type)}, ${when(event.started_at)}`),
        ),
      ),
      field(
        "What you agreed",
        note,
        "The driver can read this on their own page, and in their export.",
      ),
    ];
    if (
      !(await dialog(`Coach on ${count(chosen.size, "event")}`, "Save the talk", content, () =>
        send("POST", path("drivers/{driver_id}/coachings", id), {
          event_ids: [...chosen.keys()],
          note: note.value,
        }),
      ))
    )
      return "";
    chosen.clear();
    for (const box of region.querySelectorAll("input")) box.checked = false;
    return refreshAll();
  };
  const region = paged(
    signal,
    (cursor) => get("events", { ...filters, limit: 8, cursor }),
    (items) =>
      items.length
        ? eventList(items, {
            who: false,
            before: can("review") ? tick : undefined,
            params: { driver: id },
          })
        : empty("review", "No events in this period"),
  );
  const exported = action(
    "Export CSV",
    () => download(`events.csv${query(filters)}`, `events-${id}-${period.from}.csv`),
    "btn-quiet.btn-sm",
  );
  return card(
    {
      title: "Events",
      below: periodName(period),
      tools: [can("review") && action("Coach on these", coach, "btn-primary.btn-sm"), exported],
    },
    region,
  );
}

/** @param {Context} context */
function coachingCard({ signal, id, can }) {
  /** @param {Api.Coaching} talk */
  const remove = (talk) =>
    can("review") &&
    remover(
      "Delete",
      `the note of ${when(talk.at)}`,
      () => "The note goes for good. Its events keep their verdicts.",
      () => send("DELETE", path("coachings/{coaching_id}", talk.id)),
    );
  return card(
    "Coaching",
    paged(
      signal,
      (cursor) => get(path("drivers/{driver_id}/coachings", id), { limit: 3, cursor }),
      (talks) =>
        talks.length
          ? coachingList(talks, remove)
          : empty(
              "drivers",
              "No talks yet",
              "Tick some events and write a note. The driving before and after it will show here.",
            ),
      { every: SELDOM },
    ),
  );
}

/** @param {Api.Driver} who */
async function edit(who) {
  const content = [
    field("Name", h("input", { name: "name", value: who.name, maxlength: 200 })),
    field(
      "Groups",
      h("input", { name: "groups", value: who.groups?.join(", ") }),
      "Their ids, with commas between.",
    ),
    check("Retired: out of the ranking, with their records kept", "retired", who.retired),
  ];
  /** @param {Texts} values */
  const save = ({ name, groups, retired }) =>
    send("PUT", path("drivers/{driver_id}", who.id), {
      name: name.trim() || null,
      groups: commas(groups),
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
    if (await eraseDriver(id, name)) location.hash = "#/fleet";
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
    ranked.classList.add("silent");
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
        above: ["Fleet", hrefInPeriod("fleet")],
        badges,
        below: name && `Id ${id}`,
        tools: [editor, periodPicker(period)],
      }),
      underWay(signal, { driver_id: id }),
      card(null, summary, live, ranked),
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
                link("See the fleet", "#/fleet"),
              ),
            ),
          ],
  );
}
