import { CAPABILITIES, type Capability } from '@/lib/access/permissions';

// Tabs share their cookies, so only its address can tell one tab from another. A portal's address is the subscriber's
// id. A link that would change what another tab may do gets an address of its own: the id and a number for its rights.

/** The `app_1` of `/portal/app_1/events`. */
export const addressIn = (path: string) => /^[^?]*?\/portal\/(\w+)/.exec(path)?.[1];

export const subscriberAt = (address: string) => address.replace(/^(app_\w+)_link\d+$/, '$1');

export const isLinkAddress = (address: string) => subscriberAt(address) !== address;

export function addressFor(link: { subscriberId: string; capabilities: Capability[] }, signedIn: boolean) {
  const granted = CAPABILITIES.map((capability) => link.capabilities.includes(capability));
  if (!signedIn && granted.every(Boolean)) return link.subscriberId;
  const rights = granted.reduce((sum, has, bit) => sum + (has ? 2 ** bit : 0), 0);
  return `${link.subscriberId}_link${rights}`;
}

/** The same page of the portal or the console, under another address of its subscriber. */
export const readdress = (page: string, address: string) =>
  page.replace(/^(\/portal|\/admin\/subscribers)\/[^/?]+/, `$1/${address}`);
