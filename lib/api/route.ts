import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';

type Params<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & Params<Rest>
  : unknown;

export interface Call<Path = string, Query = unknown, Body = unknown> {
  actor: Actor;
  params: Params<Path>;
  query: Query;
  /** A JSON object, but otherwise unchecked: the operation checks it, after the caller's reach. */
  body: Body;
  /** The body as it was sent. */
  source: string;
  /** Answers with another of the route's statuses than the first. */
  setStatus(status: number): void;
}

/** One call of the API. The router, the OpenAPI document and the reference page are all made from these. */
export interface Route<
  Path extends string = string,
  Query extends z.ZodObject = z.ZodObject,
  Body extends z.ZodType = z.ZodType,
  Answer extends z.ZodType = z.ZodType,
  Prepared = unknown,
> {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: Path;
  /** As in the SDKs, where they have the call. */
  name: string;
  summary: string;
  description?: string;
  /** Needs no key. */
  open?: boolean;
  query?: Query;
  body?: Body;
  /** Without one, the answer is 204. */
  answer?: Answer;
  statuses?: number[];
  /** The media type of an answer that is not JSON, for which `run` gives a Response. */
  produces?: string;
  /**
   * With an idempotency key, `run` is one transaction. Work that can take long, such as counting or changing much of the
   * log, goes here instead, and must be safe to repeat.
   */
  prepare?(call: Call<Path, z.output<Query>, z.input<Body>>): Promise<Prepared>;
  /** Absent for the publish calls, which lib/api/publish.ts serves by a shorter way. */
  run?(call: Call<Path, z.output<Query>, z.input<Body>>, prepared: Prepared): Promise<z.output<Answer> | Response>;
}

/** Checks a route's handler against its path and schemas. */
export function route<
  Path extends string,
  Query extends z.ZodObject,
  Body extends z.ZodType,
  Answer extends z.ZodType = z.ZodVoid,
  Prepared = undefined,
>(definition: Route<Path, Query, Body, Answer, Prepared>) {
  return definition as unknown as Route;
}

export const statusesOf = ({ statuses, answer }: Route) => statuses ?? [answer ? 200 : 204];
