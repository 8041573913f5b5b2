import { Prisma, type Sql, sql } from '@/lib/db/client';

/** Each band of durations is counted in this many equal slices. A slice's middle is within 3.2% of all that it holds. */
export const SLICES = 16;

/** An SQL array with a count for each slice. `count` gets the slice's place in the array, from 1. */
export const slicesOf = (count: (place: Sql) => Sql) =>
  sql`array[${Prisma.join(Array.from({ length: SLICES }, (_, index) => count(Prisma.raw(`${index + 1}`))))}]::int[]`;

/** Adds up the column `slices` over a group of rows. */
export const SUM_OF_SLICES = slicesOf((place) => sql`coalesce(sum(slices[${place}]), 0)`);
