import { sql } from '@/lib/db/client';
import type { Window } from './ranges';

/** The summary rows of a window. */
export const within = ({ span, start, end }: Window) =>
  sql`span = ${span}::hookwell.span and starts_at >= ${start} and starts_at < ${end}`;

/** The index of the bar that a summary row belongs to. */
export const barOf = ({ start, stepMs }: Window) =>
  sql`floor((date_part('epoch', starts_at) * 1000 - ${start.getTime()}::float8) / ${stepMs}::float8)::int`;
