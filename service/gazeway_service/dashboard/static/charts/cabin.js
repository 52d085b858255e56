// The cabin from the driver's seat, in degrees from the road centre.

import { svg } from "../dom.js";
import { percent, sum, words } from "../format.js";

const VIEW = { left: -88, right: 88, top: -32, bottom: 62 };
const LETTER = 2.75;
const LINE = 5.2;
const DOT = 2.4; // room for the widest common typeface
/** @type {Texts} */
const SHORT = { instrument_cluster: "Cluster", far_windshield: "Windshield" };

/**
 * @typedef {ReturnType<typeof boxAt>} Box
 * @param {Box} a
 * @param {Box} b
 */
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
/**
 * @param {number} x
 * @param {number} y
 * @param {number} across
 * @param {number} down
 */
const boxAt = (x, y, across, down) => ({
  x,
  y,
  left: x - across,
  right: x + across,
  top: y - down,
  bottom: y + down,
});

/**
 * For each place, the nearest spot for its label that covers no other label or place, if there is
 * one.
 * @param {{x: number, y: number, text: string}[]} places
 */
function labelSpots(places) {
  const taken = places.map(({ x, y }) => boxAt(x, y, DOT, DOT));
  return places.map(({ x, y, text }) => {
    const half = (LETTER * text.length) / 2;
    const spots = [3.4, 6, 9, 13, 18].flatMap((gap) =>
      [
        [0, 1],
        [0, -1],
        [1, 0],
        [-1, 0],
        [0.7, 1],
        [-0.7, 1],
        [0.7, -1],
        [-0.7, -1],
      ].map(([across, down]) => ({
        ...boxAt(
          Math.min(VIEW.right - half, Math.max(VIEW.left + half, x + across * (half + gap))),
          y + down * (LINE / 2 + gap),
          half,
          LINE / 2,
        ),
        far: gap > 4,
        side: Math.sign(across),
      })),
    );
    const spot = spots.find(
      (box) =>
        box.top >= VIEW.top &&
        box.bottom <= VIEW.bottom &&
        !taken.some((other) => overlap(box, other)),
    );
    if (spot) taken.push(spot);
    return spot;
  });
}

/**
 * @param {Api.GazeMap} map
 * @param {string} [seat]
 */
export function cabin({ zones, cells }, seat = "left") {
  const most = Math.max(...cells.map((cell) => cell[2]));
  const total = sum(cells.map((cell) => cell[2]));
  const gaze = svg("line.gaze", { visibility: "hidden" });
  const points = zones.map(({ name, yaw, pitch }) => ({
    name,
    x: yaw,
    y: -pitch,
    text: SHORT[name] ?? words(name),
  }));
  const places = new Map(
    labelSpots(points).map((spot, index) => {
      const { name, x, y, text } = points[index];
      // A narrower typeface stays on the side of its place.
      const side = (spot?.side ?? 0) + 1;
      const anchor = ["end", "middle", "start"][side];
      const at = spot && [spot.right, spot.x, spot.left][side];
      return [
        name,
        svg(
          "g",
          { "aria-label": words(name) },
          spot?.far &&
            svg("line.leader", {
              x1: x,
              y1: y,
              x2: Math.min(spot.right, Math.max(spot.left, x)),
              y2: Math.min(spot.bottom, Math.max(spot.top, y)),
            }),
          svg("circle.place", { cx: x, cy: y, r: 1.4 }),
          svg(
            spot ? "text" : "text.crowded",
            { x: at ?? x, y: (spot?.y ?? y + 6) + 1.5, "text-anchor": anchor },
            text,
          ),
        ),
      ];
    }),
  );
  const viewBox = `${VIEW.left} ${VIEW.top} ${VIEW.right - VIEW.left} ${VIEW.bottom - VIEW.top}`;
  const element = svg(
    "svg.cabin",
    { viewBox, role: "img", "aria-label": "The cabin's zones, seen from the driver's seat" },
    svg(
      "g",
      { transform: seat === "right" ? "scale(-1 1)" : null },
      svg("path.body", {
        d: "M-20 -24H36L42 11H-27ZM-86 -20L-29 -23L-36 17L-86 24ZM86 -15L43 -22L49 12L86 18Z",
      }),
      svg("ellipse.wheel", { cx: 2, cy: 33, rx: 17, ry: 14 }),
    ),
    cells.map(([yaw, pitch, seconds]) =>
      svg(
        "rect.heat",
        {
          x: yaw - 2,
          y: -pitch - 2,
          width: 4,
          height: 4,
          opacity: 0.12 + 0.88 * (seconds / most) ** 0.4,
        },
        svg("title", `${seconds} s, ${percent(seconds / total)}`),
      ),
    ),
    gaze,
    [...places.values()],
  );
  /**
   * @param {string | null | undefined} zone
   * @param {Api.Gaze | null} [direction]
   */
  const light = (zone, direction) => {
    for (const [name, place] of places) place.classList.toggle("lit", name === zone);
    gaze.setAttribute("visibility", direction ? "visible" : "hidden");
    gaze.setAttribute("x2", `${direction?.yaw ?? 0}`);
    gaze.setAttribute("y2", `${-(direction?.pitch ?? 0)}`);
  };
  return Object.assign(element, { light });
}
