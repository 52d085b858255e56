import { href } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { filterBar, periodPicker, searchBox } from "../filters.js";
import { words } from "../format.js";
import { named } from "../names.js";
import { card, empty, heading, list, small } from "../parts.js";
import { paged } from "../region.js";
import { when } from "../time.js";

const OF_DRIVERS = /_(driver|link|coaching)$/;
const OF_EVENTS = /review|evidence|lesson|_event$/;
const OF_RECORDINGS = /spot_check|viewed_still/;

/** @param {unknown} value */
function plain(value) {
  if (typeof value === "string" && /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(value)) return when(value);
  return value == null ? "none" : typeof value === "object" ? JSON.stringify(value) : `${value}`;
}

/** @param {Named<Api.AuditEntry>} entry */
function subject({ action, subject: id, driver_name: name }) {
  if (id && OF_RECORDINGS.test(action))
    return h("a", { href: href("recordings", id) }, `Recording ${id.slice(0, 8)}`);
  return id && OF_EVENTS.test(action)
    ? h("a", { href: href("review", id) }, `Event ${id.slice(0, 8)}`)
    : name || id;
}

/** @param {{before?: Record<string, unknown>, after?: Record<string, unknown>}} given */
function details({ before, after, ...rest }) {
  const changes = Object.keys({ ...before, ...after }).map((name) => [
    name,
    before && after
      ? `${plain(before[name])} → ${plain(after[name])}`
      : plain((after ?? before)?.[name]),
  ]);
  return [...changes, ...Object.entries(rest).map(([name, value]) => [name, plain(value)])].map(
    ([name, text]) => small(`${words(name)}: ${text}`),
  );
}

/** @param {Context} context */
export default function audit({ signal, period, params }) {
  let { search } = params;
  /** @param {string} cursor */
  const load = async (cursor) => {
    const page = await get("audit", {
      ...period,
      search,
      limit: 25,
      cursor,
    });
    return {
      ...page,
      items: await named(
        page.items.map((entry) => ({
          ...entry,
          driver_id: OF_DRIVERS.test(entry.action) ? entry.subject : null,
        })),
      ),
    };
  };
  /** @param {Named<Api.AuditEntry>} entry */
  const row = (entry) =>
    h(
      "div.line.top",
      h(
        "div.what",
        h("strong", words(entry.action)),
        " ",
        subject(entry),
        details(entry.details ?? {}),
      ),
      small(`${entry.key_name} · ${when(entry.at)}`),
    );
  const region = paged(
    signal,
    load,
    (items) => (items.length ? list(items.map(row)) : empty("eye", "No entry matches")),
    { main: true },
  );
  return [
    heading("Audit log", {
      above: ["Settings", "#/settings"],
      below: "Who saw or changed what, newest first",
      tools: periodPicker(period),
    }),
    card(
      null,
      filterBar(
        searchBox("Search the log", "Action, key, driver or id", search, (value) => {
          search = value;
          region.restart({ search });
        }),
      ),
      region,
    ),
  ];
}
