import ipaddr from 'ipaddr.js';

export type AddressRules = { allowedSubnets: string[]; allowHttp: boolean };

export type Verdict = 'allowed' | 'blocked' | 'plain_http';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
// Azure serves each machine's configuration from this address, which lies in a public range.
const AZURE_PLATFORM = ipaddr.parseCIDR('168.63.129.16/32');

const within = (address: Address, subnet: [Address, number]) =>
  address.kind() === subnet[0].kind() && address.match(subnet);

function isPublic(address: Address): boolean {
  if (address.kind() === 'ipv4') return address.range() === 'unicast' && !within(address, AZURE_PLATFORM);
  // An IPv6-only network reaches every IPv4 host this way, so the address inside decides.
  if (within(address, NAT64)) return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  return address.range() === 'unicast' && within(address, GLOBAL_IPV6);
}

/** Whether a webhook may go to an IP address, over `http:` or `https:`. */
export function judgeAddress(ip: string, protocol: string, rules: AddressRules): Verdict {
  if (!ipaddr.isValid(ip)) return 'blocked';
  const address = ipaddr.process(ip);
  if (rules.allowedSubnets.some((subnet) => within(address, ipaddr.parseCIDR(subnet)))) return 'allowed';
  if (!isPublic(address)) return 'blocked';
  return protocol === 'https:' || rules.allowHttp ? 'allowed' : 'plain_http';
}

/** A URL's host as DNS and sockets want it: an IPv6 address loses its brackets. */
export const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, '');

/** The addresses of a host that needs no look-up: an IP address, or `localhost` (RFC 6761). */
export function fixedAddresses(host: string): string[] | undefined {
  if (/(^|\.)localhost\.?$/.test(host)) return ['127.0.0.1', '::1'];
  return ipaddr.isValid(host) ? [host] : undefined;
}
