import { getLogo } from '@/lib/operations/branding/get-logo';

export async function GET() {
  const logo = await getLogo();
  if (!logo) return new Response(null, { status: 404 });
  return new Response(logo.bytes, {
    headers: {
      'content-type': logo.type,
      'cache-control': 'public, max-age=31536000, immutable',
      // An SVG that is opened as a page could otherwise run scripts on this origin.
      'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
      'x-content-type-options': 'nosniff',
    },
  });
}
