// Rows that overlap another booking, each with its ways out.

import { href } from "../address.js";
import { assign } from "../assigning.js";
import { h } from "../dom.js";
import { action } from "../forms.js";
import { named } from "../names.js";
import { hint, line, list, small } from "../parts.js";
import { stretch } from "../time.js";

/**
 * @typedef {Omit<Api.Assignment, "id"> & {id: string | null, line: number | null}} Side
 * @typedef {{wanted: Side, other: Side | null}} Clash
 */

/**
 * @param {Clash[]} found
 * @param {import("./questions.js").Answer} answer
 * @param {boolean} mayRead
 */
export async function clashes(found, answer, mayRead) {
  const sides = found.flatMap(({ wanted, other }) => (other ? [wanted, other] : [wanted]));
  const drivers = mayRead ? await named(sides) : [];
  const names = new Map(drivers.map((side) => [side.driver_id, side.driver_name]));
  /** @param {Side} side */
  const who = (side) =>
    `${names.get(side.driver_id) ?? side.driver_id} in ${side.vehicle_id}${side.reference ? ` (${side.reference})` : ""}`;
  /** @param {Side} side */
  const title = (side) => {
    if (!side.id) return `line ${side.line}: ${who(side)}`;
    // In a tab of its own, so that the file stays chosen here.
    const link = h("a", { href: href("rentals", side.id), target: "_blank" }, who(side));
    return ["the stored booking of ", mayRead ? link : who(side)];
  };
  /** @param {Side} side */
  const wayOut = ({ id, ...side }) => {
    const look = "btn-quiet.btn-sm";
    if (!id)
      return action(`Leave out line ${side.line}`, () => answer({ skip: [`${side.line}`] }), look);
    const correct = async () => {
      if (await assign(`Correct ${who({ id, ...side })}`, { id, ...side })) await answer({});
    };
    return action("Correct the stored one", correct, look);
  };
  const items = found.map(({ wanted, other }) => [
    h("div.long.fw-semibold", `Line ${wanted.line}: ${who(wanted)}`),
    small(stretch(wanted.from, wanted.to)),
    h("div.long", "overlaps ", other ? title(other) : "a booking that this key cannot see"),
    line(other && small(stretch(other.from, other.to)), wayOut(wanted), other && wayOut(other)),
  ]);
  return [
    h("h3", { role: "status" }, "Nothing is stored, since bookings overlap"),
    h("div.mb-3", hint("A vehicle has one driver at a time, and a driver one vehicle.")),
    list(items),
  ];
}
