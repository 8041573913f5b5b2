import { fileURLToPath } from 'node:url';

/** A path in the installed package. It holds from `lib/` and from the bundle in `dist/`, but not from Next's bundles. */
export const packagePath = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));
