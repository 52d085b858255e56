// The shapes that the dashboard's modules pass to each other.

/** What an element may hold. Whatever is false, null or empty is left out. */
type Child = Node | string | number | false | null | undefined | Child[];

type Handlers = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (
    event: HTMLElementEventMap[Name],
  ) => unknown;
};
/** An element's attributes, its style and what handles its events. */
type Properties = Handlers & { style?: Partial<CSSStyleDeclaration>; [attribute: string]: unknown };

/** The element for a selector such as `a.btn`. */
type ElementOf<Selector> = Selector extends `${infer Tag}.${string}`
  ? ElementOf<Tag>
  : Selector extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Selector]
    : HTMLElement;

type Picture = keyof typeof import("../static/icons.js").LINES;

type Tone = "primary" | "secondary" | "success" | "info" | "warning" | "danger";

/** A select's values and labels. Pairs keep an order that an object's keys might not. */
type Choices = Record<string, string> | string[][];

/** Texts by name, as in a form or in the address. */
type Texts = Record<string, string>;

/** As the API writes it, or in milliseconds since 1970. */
type Time = string | number;

/** In days. It ends just before `to`. */
type Period = { from: string; to: string };

/** A part of a page that loads by itself. */
type Region = HTMLElement & { refresh(): Promise<void> };

/** What a button does. What it returns is said beside the button. */
type Work<Given extends unknown[] = []> = (...given: Given) => unknown;

/** With the name to show for its `driver_id`. */
type Named<Item> = Item & { driver_name: string };

/** What drivers, recordings and stretches of time all say of their score. */
type Score = Pick<Api.Scored, "score" | "score_interval" | "unknown_motion" | "coverage">;

/** What every view starts from. */
interface Context {
  /** It aborts when the view is left. */
  signal: AbortSignal;
  /** What follows the view's name in the address, or else empty. */
  id: string;
  params: Texts;
  me: Api.Key;
  can(scope: Api.Key["scopes"][number]): boolean;
  groups: Api.Group[];
  group: string | undefined;
  period: Period;
  /** When the newest recording ended. A key that cannot read is not told. */
  lastSeen: string | null | undefined;
}
