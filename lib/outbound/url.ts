import { unescape } from 'node:querystring';
import { type AddressRules, fixedAddresses, hostOf, judgeAddress } from './guard';

export type Credentials = { username: string; password: string };

export type CheckedUrl = { url: string; credentials: Credentials | null } | { problem: string };

const MAX_LENGTH = 2048;
const TOO_LONG = `The URL is longer than ${MAX_LENGTH} characters.`;
const PLAIN_HTTP = 'Use https://. Plain http:// needs an address in ALLOWED_SUBNETS, or the ALLOW_HTTP setting.';

export function credentialsOf({ username, password }: URL): Credentials | null {
  // Unlike decodeURIComponent, this keeps a "%" that was typed as itself.
  return username || password ? { username: unescape(username), password: unescape(password) } : null;
}

/** Judges an endpoint's URL as far as is possible without DNS. A problem never repeats the URL, which may hold a password. */
export function checkUrl(text: string, rules: AddressRules): CheckedUrl {
  const typed = text.trim();
  if (!typed) return { problem: 'Enter a URL, such as https://example.com/webhooks.' };
  if (typed.length > MAX_LENGTH) return { problem: TOO_LONG };
  if (!/^https?:\/\//i.test(typed)) return { problem: 'Start the URL with https://.' };
  if (/^https?:\/\/https?:?\/\//i.test(typed)) return { problem: 'The URL starts with https:// twice. Remove one.' };
  // The URL parser would drop a line break, and so join two pasted lines into one address.
  if (/\p{Cc}/u.test(typed)) return { problem: 'The URL contains a line break, tab or other control character.' };

  const url = URL.parse(typed);
  const host = url && hostOf(url);
  if (!url || !host || url.port === '0' || !(fixedAddresses(host) || isHostName(host))) {
    return { problem: 'The URL is not valid. Check its host and port, and percent-encode any / ? or # in a password.' };
  }

  const problem = addressProblem(host, url.protocol, rules);
  if (problem) return { problem };

  const credentials = credentialsOf(url);
  if (credentials?.username.includes(':')) return { problem: 'The user name in the URL cannot contain a colon.' };
  url.username = url.password = url.hash = '';
  return url.href.length > MAX_LENGTH ? { problem: TOO_LONG } : { url: url.href, credentials };
}

const isHostName = (host: string) => host.length <= 254 && /^([\w-]{1,63}\.)*[\w-]{1,63}\.?$/.test(host);

function addressProblem(host: string, protocol: string, rules: AddressRules) {
  const verdicts = fixedAddresses(host)?.map((address) => judgeAddress(address, protocol, rules));
  if (!verdicts) return protocol === 'http:' && !rules.allowHttp && !rules.allowedSubnets.length ? PLAIN_HTTP : null;
  if (verdicts.includes('allowed')) return null;
  if (verdicts.includes('plain_http')) return PLAIN_HTTP;
  return `${host} is a private or reserved address. Use a public one, or have an admin add its range to ALLOWED_SUBNETS.`;
}
