// The API's schemas, as `Api.Event`, and what each of its routes takes and answers.
// `npm run types` makes the module "openapi" from openapi.yaml.

import type * as Schemas from "openapi";

export * from "openapi";
export as namespace Api;

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** What `path` makes of a route: `drivers/{driver_id}` becomes `drivers/{}`. */
export type Filled<Route> = Route extends `${infer Head}{${string}}${infer Tail}`
  ? `${Head}{}${Filled<Tail>}`
  : Route;

/** A route as openapi.yaml has it, less the first slash. */
export type Route = keyof Schemas.paths extends `/${infer Rest}` ? Rest : never;

type Routes = { [Each in Route as Filled<Each>]: Schemas.paths[`/${Each}`] };
type Call<M extends Method, U extends keyof Routes> = Routes[U][Lowercase<M>];

/** The addresses that take this method. */
export type Url<M extends Method = Method> = keyof Routes &
  { [U in keyof Routes]: Call<M, U> extends undefined ? never : U }[keyof Routes];

type Json<Message> = Message extends { content: { "application/json": infer Value } }
  ? Value
  : null;

export type Answer<M extends Method, U extends Url> =
  Call<M, U> extends { responses: infer Each }
    ? Json<Each[keyof Each & (200 | 201 | 202 | 204)]>
    : never;

/** One item of a list's page. */
export type Item<U extends Url> = Answer<"GET", U> extends { items: (infer One)[] } ? One : never;

export type Value = string | number | boolean | null | undefined;

/** Only the names are checked, since most values come from the address bar. */
export type Query<M extends Method, U extends Url> = M extends Method
  ? Call<M, U> extends { parameters: { query?: infer Given extends object } }
    ? { [Name in keyof Given]?: Value | Value[] }
    : never
  : never;

/** A form gives a choice as plain text, and the server checks it. */
type Chosen<T> = T extends string
  ? string
  : T extends object
    ? { [Name in keyof T]?: Chosen<T[Name]> }
    : T;

export type Body<M extends Method, U extends Url> =
  Call<M, U> extends { requestBody?: infer Given } ? Chosen<Json<Given>> | Blob : never;

export type Page<One> = { items: One[]; next?: string | null };

/** What a stream says. These messages are not in openapi.yaml, apart from its state. */
export type Message =
  | Schemas.State
  | { type: "event"; event: Schemas.Event }
  | { type: "prompt"; zone: string; index: number; count: number; lead_seconds: number }
  | { type: "calibration"; quality: Schemas.Quality | null; error: string | null }
  | { type: "error"; detail: string }
  | { type: "ended"; error: string | null };
