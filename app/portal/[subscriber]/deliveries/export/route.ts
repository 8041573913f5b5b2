import type { NextRequest } from 'next/server';
import { exportResponse } from '@/app/_components/deliveries/export-response';
import { portalPage } from '@/app/_lib/actor';

export async function GET(request: NextRequest, { params }: { params: Promise<{ subscriber: string }> }) {
  const { actor, subscriber } = await portalPage((await params).subscriber);
  return exportResponse(actor, request, subscriber.id);
}
