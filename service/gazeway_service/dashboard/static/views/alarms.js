// The cameras' own alarms, by our verdict on them.

import { changed, href } from "../address.js";
import { alarmGrounds, alarmVerdict, loadGrounds } from "../alarms.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { choice, filterBar, groupPicker, periodPicker, underWay } from "../filters.js";
import { percent, span, sum, words } from "../format.js";
import { action } from "../forms.js";
import { addMissed } from "../missed.js";
import { whoAndWhere } from "../names.js";
import { card, columns, empty, heading, line, list, small, table, tile } from "../parts.js";
import { getRecordings } from "../records.js";
import { loaded, paged, refreshAll, SELDOM } from "../region.js";
import { periodName, when } from "../time.js";

const VERDICTS = /** @type {const} */ (["confirmed", "unclear", "refuted"]);
const TO_WATCH = ["confirmed", "unclear"];

/** @param {Api.AlarmSummary} summary */
function tiles({ items, seconds, saved_seconds: saved }) {
  /**
   * @param {typeof VERDICTS[number]} verdict
   * @param {Picture} picture
   * @param {string} below
   */
  const counted = (verdict, picture, below) => {
    const number = sum(items.map((item) => item[verdict])).toLocaleString("en");
    return tile(words(verdict), picture, below, changed({ verdict }), number);
  };
  const share = seconds
    ? `${percent(saved / seconds)} of ${span(seconds)} of clips`
    : "Of no clips";
  return h(
    "div.tiles",
    counted("confirmed", "alarms", "The picture shows it"),
    counted("unclear", "eye", "A person must look"),
    counted("refuted", "review", "Plainly not so"),
    tile("Watching saved", "live", share, changed({ verdict: "refuted" }), span(saved)),
  );
}

/** @param {Api.AlarmSummary} summary */
function byKind({ items }) {
  const rows = items
    .filter((item) => VERDICTS.some((verdict) => item[verdict]))
    .map((item) => [words(item.type), ...VERDICTS.map((verdict) => item[verdict])]);
  return rows.length
    ? table(["Alarm", ...VERDICTS.map(words)], rows)
    : small("An upload that says what its camera claims, as its alarm, gets a verdict here.");
}

/** @param {Context} context */
function clips({ signal, period, group, params, can }) {
  /** @param {string} cursor */
  const load = async (cursor) => {
    const wanted = { alarm: params.alarm, alarm_verdict: params.verdict ?? TO_WATCH };
    const page = await getRecordings({ ...period, group, ...wanted, limit: 10, cursor });
    const items = page.items.map(async (item) => ({ item, grounds: await loadGrounds(item, can) }));
    return { ...page, items: await Promise.all(items) };
  };
  /** @param {Awaited<ReturnType<typeof load>>["items"][number]} clip */
  const row = ({ item, grounds }) =>
    item.alarm && [
      line(
        [
          h("a.name", { href: href("recordings", item.id) }, `${words(item.alarm.type)} alarm`),
          alarmVerdict(item.alarm),
          small(whoAndWhere(item), " · ", h("span.text-nowrap", when(item.started_at))),
        ],
        item.alarm.verdict === "unclear" &&
          item.status === "done" &&
          can("review") &&
          action("Add its event", () => addMissed(item, null).then(refreshAll), "btn-quiet.btn-sm"),
      ),
      alarmGrounds(item.alarm, grounds),
    ];
  return paged(
    signal,
    load,
    (items) =>
      items.length
        ? list(items.map(row))
        : empty("alarms", "No alarm matches", "Try another period, or another verdict."),
    { main: true, every: SELDOM },
  );
}

/** @param {Context} context */
export default function alarms(context) {
  const { signal, period, group, params } = context;
  const [controls, kinds] = [h("div"), h("div")];
  /**
   * @param {string} label
   * @param {string} name
   * @param {string} any
   * @param {readonly string[]} values
   */
  const filter = (label, name, any, values) =>
    choice(label, [["", any], ...values.map((one) => [one, words(one)])], params[name], (value) => {
      location.hash = changed({ [name]: value });
    });
  const summary = loaded(
    signal,
    () => get("alarms/summary", { ...period, group }),
    (found) => {
      const types = found.items.map(({ type }) => type);
      fill(kinds, byKind(found));
      fill(
        controls,
        filterBar(
          filter("Verdict", "verdict", "Not refuted", VERDICTS),
          filter("Alarm", "alarm", "Any alarm", types),
        ),
      );
      return tiles(found);
    },
    SELDOM,
  );
  return [
    heading("Alarms", {
      below: `A second opinion on your cameras' alarms, ${periodName(period)}`,
      tools: [groupPicker(context), periodPicker(period)],
    }),
    underWay(signal),
    summary,
    columns(card(null, controls, clips(context)), card("By kind", kinds)),
  ];
}
