import type { NextRequest } from 'next/server';
import { exportResponse } from '@/app/_components/deliveries/export-response';
import { adminPage } from '@/app/_lib/actor';

export async function GET(request: NextRequest) {
  return exportResponse((await adminPage()).actor, request);
}
