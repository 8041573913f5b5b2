/** @type {import('next').NextConfig} */
export default {
  agentRules: false,
  devIndicators: false,
  poweredByHeader: false,
  // The API accepts trailing slashes, and must answer them with JSON, not with a redirect.
  skipTrailingSlashRedirect: true,
  images: { unoptimized: true },
  // `npm test` runs tsc; repeating it here would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  // Next would leave these out of its bundles and symlink them into .next, and `npm pack` drops symlinks.
  transpilePackages: ['pg', '@prisma/client', 'pino'],
  turbopack: {
    root: import.meta.dirname,
    // It cannot be bundled, and pino needs it only for transports, which Hookwell does not use.
    resolveAlias: { 'thread-stream': './app/_lib/empty-module.ts' },
  },
  experimental: {
    // Pages load when they are first asked for, which takes less memory.
    preloadEntriesOnStart: false,
    // A form may carry a payload of the full 1 MiB beside its other fields.
    serverActions: { bodySizeLimit: '3mb' },
  },
};
