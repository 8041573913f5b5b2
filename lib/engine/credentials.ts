import { seal, unseal } from '@/lib/encryption';

/** All that is secret about an endpoint. */
export interface Credentials {
  /** Newest first. The first never expires; each old one has its own end, in milliseconds. */
  secrets: { secret: string; expiresAt: number | null }[];
  /** By lower-case name. */
  headers: Record<string, string>;
  /** Taken out of the URL. */
  basicAuth: { username: string; password: string } | null;
}

/** Stands in for a header's value or a password wherever one is shown. */
export const MASK = '********';

export const sealCredentials = (credentials: Credentials) => seal(JSON.stringify(credentials));

export const openCredentials = (endpoint: { sealedCredentials: string }): Credentials =>
  JSON.parse(unseal(endpoint.sealedCredentials));
