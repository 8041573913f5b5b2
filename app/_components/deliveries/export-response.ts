import type { NextRequest } from 'next/server';
import type { Actor } from '@/lib/access/actor';
import { exportDeliveries } from '@/lib/operations/deliveries/export-deliveries';
import { filterFromParams } from '@/lib/operations/deliveries/filter-params';
import { orRefusal } from './or-refusal';

/** The delivery log as a download, with the filter of the request's query string. */
export async function exportResponse(actor: Actor, request: NextRequest, subscriber?: string) {
  const filter = filterFromParams(Object.fromEntries(request.nextUrl.searchParams));
  const { data, refusal } = await orRefusal(exportDeliveries(actor, { ...filter, ...(subscriber && { subscriber }) }));
  if (!data) return new Response(refusal, { status: 400 });
  return new Response(data, {
    headers: {
      'content-type': 'text/csv; charset=utf-8',
      'content-disposition': 'attachment; filename="deliveries.csv"',
      'cache-control': 'no-store',
    },
  });
}
