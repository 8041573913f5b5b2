import { byPath, changesBetween } from '@/lib/audit/changes';
import { type Endpoint, settingsOf } from './present';

function audited(endpoint: Endpoint) {
  // A URL's query often holds a token.
  const [url, urlQuery] = endpoint.address.split(/\?(.*)/s);
  return { ...Object.fromEntries(byPath(settingsOf(endpoint))), url, urlQuery, ...endpoint.secretStamps };
}

/** What the audit log says of an edit. */
export function endpointChanges(before: Endpoint, after: Endpoint) {
  const secrets = ['urlQuery', ...Object.keys({ ...before.secretStamps, ...after.secretStamps })];
  return changesBetween(audited(before), audited(after), (path) => secrets.includes(path));
}
