// Line drawings on a square of 24.

import { svg } from "./dom.js";

/**
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
export const LINES = {
  today: "M4 11l8-7 8 7v9h-5v-6H9v6H4z",
  drivers: `${ring(9, 8, 3.5)}M2.5 20c0-8 13-8 13 0M16 5c3.5 1 3.5 5 0 6M18.5 15c2 1 3 3 3 5`,
  review: `${ring(12, 12, 9)}M8 12.5l3 3 5-6.5`,
  events: "M5 21V4h14l-3 4.5 3 4.5H5",
  alarms: "M4 18h16l-2-3v-5a6 6 0 0 0-12 0v5zM10 21h4",
  accuracy: ring(12, 12, 9) + ring(12, 12, 5) + ring(12, 12, 1),
  vehicles: "M3 17v-5l2.5-6h13l2.5 6v5zM3 12h18M6 17v2.5M18 17v2.5M7 14.5h1M16 14.5h1",
  rentals: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5",
  upload: "M12 15V4M7.5 8.5L12 4l4.5 4.5M4 15v5h16v-5",
  live: "M3 7h12v10H3zM15 11l6-3.5v9L15 13",
  settings: `M4 7h9M19 7h1M4 17h1M11 17h9${ring(16, 7, 3)}${ring(8, 17, 3)}`,
  eye: `M2 12q10-13 20 0-10 13-20 0z${ring(12, 12, 2.5)}`,
  shut: "M3 10q9 9 18 0M6 13l-2 3M12 14.5V18M18 13l2 3",
  phone: "M7 3h10v18H7zM11 17.5h2",
  cigarette: "M3 15h18v4H3zM8 15v4M19 12c2-3-2-4 0-7",
  belt: `${ring(12, 5.5, 2.5)}M5 21v-6a4 4 0 0 1 4-4h6a4 4 0 0 1 4 4v6M16 11L7 21`,
  blind: "M3 7h12v10H3zM15 11l6-3.5v9L15 13M3 21L19 3",
  menu: "M4 7h16M4 12h16M4 17h16",
};

/** @param {Picture} name */
export function icon(name) {
  return svg(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: LINES[name] }),
  );
}
