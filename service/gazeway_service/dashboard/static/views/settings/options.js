// The fleet's options: its time zone, what a rank needs, its seat, spot checks and retention.

import { send, withQuery } from "../../api.js";
import { h } from "../../dom.js";
import { check, field, form, grid, number, numbers, select, zoneSelect } from "../../forms.js";
import { confirmed, losses } from "../../removal.js";
import { SEATS, saveClock } from "../../rezoning.js";
import { setZone } from "../../time.js";

const EXPIRY = {
  recordings: [
    "recording, with its part of every score",
    "recordings, with their part of every score",
  ],
  events: "event",
  evidence: ["still or clip of an event", "stills and clips of events"],
  stills: ["still of a near miss", "stills of near misses"],
  videos: "kept video",
  observations: [
    "recording's observations, so it cannot be scored again",
    "recordings' observations, so they cannot be scored again",
  ],
  landmarks: ["recording's face landmarks", "recordings' face landmarks"],
};

/** @param {Api.Options} options */
export function timeAndRanking(options) {
  return form(
    "Save these",
    grid(
      field(
        "The fleet's time zone",
        zoneSelect("time_zone", options.time_zone),
        "Also of cameras' clocks, unless a vehicle has its own.",
      ),
      field(
        "Minutes observed for a rank",
        number("minutes", options.min_ranked_seconds / 60, { required: true }),
      ),
      field(
        "Coverage for a rank, in percent",
        number("coverage", +(100 * options.min_ranked_coverage).toFixed(4), {
          required: true,
          max: 100,
        }),
      ),
    ),
    async ({ time_zone: zone, minutes, coverage }) => {
      // A zone that is only the default stays unset, so that clocks read in it keep a warning.
      const change = {
        ...(zone !== options.time_zone && { time_zone: zone }),
        min_ranked_seconds: 60 * +minutes,
        min_ranked_coverage: +coverage / 100,
      };
      const { moved } = await send("POST", "options/preview", change);
      return saveClock(moved, async (moveClips) => {
        const saved = await send("PATCH", withQuery("options", { move_clips: moveClips }), change);
        options = saved;
        setZone(zone);
        return saved;
      });
    },
    { draft: "Time and ranking" },
  );
}

/** @param {Api.Options} options */
export function usualSeat(options) {
  return form(
    "Save the seat",
    grid(field("The driver sits on the", select("seat", SEATS, options.seat))),
    ({ seat }) => saveClock(null, () => send("PATCH", "options", { seat })),
    { draft: "Seat" },
  );
}

/** @param {Api.Options} options */
export function spotChecks(options) {
  const share = +(100 * options.spot_check_share).toFixed(4);
  return form(
    "Save the share",
    grid(
      field(
        "Share to check, in percent",
        number("share", share, { required: true, max: 100 }),
        "With 0 there are none. They need evidence to be kept.",
      ),
    ),
    async (values) => {
      await send("PATCH", "options", { spot_check_share: +values.share / 100 });
      return "Saved.";
    },
    { draft: "Spot checks" },
  );
}

/** @param {Api.Options} options */
export function retention(options) {
  /**
   * @param {string} label
   * @param {keyof Api.Options & `${string}_days`} name
   * @param {string} [help]
   * @param {boolean} [required]
   */
  const days = (label, name, help, required = true) =>
    field(label, number(name, options[name], { required, max: 3650 }), help);
  return form(
    "Save retention",
    [
      grid(
        field(
          "Evidence for each event",
          select(
            "evidence",
            { off: "None", still: "A still", clip: "A still and a short clip" },
            options.evidence,
          ),
        ),
        days("Days to keep it", "evidence_days"),
        days("Video days", "video_days", "With 0, video is deleted once it has been analysed."),
        days(
          "Observation days",
          "observation_days",
          "A recording can be scored again for this long.",
        ),
        days("Landmark days", "landmark_days"),
        days(
          "Event days",
          "event_days",
          "Then recordings go, with their events and scores. Empty keeps them.",
          false,
        ),
      ),
      check("Keep the position of each event", "positions", options.positions),
    ],
    async ({ evidence, positions, ...periods }) => {
      const change = { ...numbers(periods), evidence, positions: !!positions };
      const lost = losses(await send("POST", "options/preview", change), EXPIRY);
      const unplaced = options.positions && !change.positions;
      const save = async () => {
        options = await send("PATCH", "options", change);
      };
      if (!lost && !unplaced) return save().then(() => "Saved.");
      const text = [
        lost && ["Within a minute, this deletes for good:", lost],
        unplaced && h("p", "The position of every event is erased."),
      ];
      return (await confirmed("Delete these records?", "Delete and save", text, save))
        ? "Saved."
        : "Nothing was changed.";
    },
    { draft: "Retention" },
  );
}
