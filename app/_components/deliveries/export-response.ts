import type { NextRequest } from 'next/server';
import { refusalInWords } from '@/app/_lib/words';
import type { Actor } from '@/lib/access/actor';
import { isHookwellError } from '@/lib/errors';
import { exportDeliveries } from '@/lib/operations/deliveries/export-deliveries';
import { filterFromParams } from '@/lib/operations/deliveries/filter-params';

/** The delivery log as a download, with the filter of the request's query string. */
export async function exportResponse(actor: Actor, request: NextRequest, subscriber?: string) {
  const filter = filterFromParams(Object.fromEntries(request.nextUrl.searchParams));
  try {
    return new Response(await exportDeliveries(actor, { ...filter, ...(subscriber && { subscriber }) }), {
      headers: {
        'content-type': 'text/csv; charset=utf-8',
        'content-disposition': 'attachment; filename="deliveries.csv"',
        'cache-control': 'no-store',
      },
    });
  } catch (error) {
    if (!isHookwellError(error)) throw error;
    const wait = error.details.retryAfterSeconds;
    return new Response(
      refusalInWords(error),
      wait ? { status: 429, headers: { 'retry-after': String(wait) } } : { status: 400 },
    );
  }
}
