import NextAuth from 'next-auth';
import type { NextRequest } from 'next/server';
import { config } from '@/lib/config';
import { authOptions } from './options';

function handle(request: NextRequest, context: { params: Promise<{ nextauth: string[] }> }) {
  // next-auth takes its address from the environment only.
  process.env.NEXTAUTH_URL = config().APP_URL;
  return NextAuth(request, context, authOptions());
}

export { handle as GET, handle as POST };
