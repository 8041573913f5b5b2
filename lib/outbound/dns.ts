// `dns.lookup` runs on a few shared threads, which a handful of stalled names would occupy. These queries need no
// thread, but they skip the hosts file and the search domains, so this file applies both.

import { Resolver } from 'node:dns/promises';
import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { codeOf, Failure } from './failure';
import { fixedAddresses } from './guard';

/** Each replaces the system's own. */
export type DnsOptions = { dnsServers?: string[]; hostsFile?: string; resolvConf?: string };

export type Resolve = (host: string) => Promise<string[]>;

const MAX_TTL_SECONDS = 30;
const IPV6_GRACE_MS = 250;

const isAbsent = (error: unknown) => ['ENOTFOUND', 'ENODATA', 'EBADNAME'].includes(codeOf(error));

export function createResolver(options: DnsOptions): { resolve: Resolve; close(): void } {
  const { dnsServers, hostsFile = '/etc/hosts', resolvConf = '/etc/resolv.conf' } = options;
  const running = new Set<Resolver>();
  const system = new LRUCache({ max: 1, ttl: 5000, fetchMethod: () => readSystem(hostsFile, resolvConf) });

  async function lookUp(host: string) {
    const { hosts, search, ndots } = await system.forceFetch('files');
    const listed = hosts.get(host.replace(/\.$/, ''));
    if (listed) return listed.map((address) => ({ address, ttl: 0 }));

    const searched = host.endsWith('.') ? [] : search.map((domain) => `${host}.${domain}`);
    const names = host.split('.').length > ndots ? [host, ...searched] : [...searched, host];
    // A shared resolver would learn short timeouts from quick names and apply them to slow ones.
    const resolver = new Resolver({ timeout: 2000, tries: 3 });
    if (dnsServers) resolver.setServers(dnsServers);
    running.add(resolver);
    try {
      return await firstAnswer(resolver, names);
    } finally {
      running.delete(resolver);
      resolver.cancel();
    }
  }

  const answers = new LRUCache<string, string[]>({
    max: 10_000,
    ignoreFetchAbort: true,
    async fetchMethod(host, _stale, { options }) {
      const records = await lookUp(host);
      // To the cache, a lifetime of 0 means for ever.
      options.ttl = Math.min(MAX_TTL_SECONDS, ...records.map(({ ttl }) => ttl)) * 1000 || 1;
      return records.map(({ address }) => address);
    },
  });

  return {
    resolve: async (host) => fixedAddresses(host) ?? answers.forceFetch(host),
    close: () => running.forEach((resolver) => resolver.cancel()),
  };
}

async function firstAnswer(resolver: Resolver, names: string[]) {
  let failure = new Failure('dns', 'ENOTFOUND');
  for (const name of names) {
    try {
      return await query(resolver, name);
    } catch (error) {
      if (isAbsent(error)) continue;
      failure = new Failure('dns_failed', codeOf(error));
      if (failure.detail === 'ETIMEOUT' || failure.detail === 'ECANCELLED') break;
    }
  }
  throw failure;
}

async function query(resolver: Resolver, name: string) {
  const ipv6 = resolver.resolve6(name, { ttl: true }).catch(() => []);
  let noIpv4: unknown = { code: 'ENODATA' };
  const ipv4 = await resolver.resolve4(name, { ttl: true }).catch((error) => {
    noIpv4 = error;
    return [];
  });
  // Some name servers never answer a query for IPv6 addresses.
  const records = [...ipv4, ...(await (ipv4.length ? Promise.race([ipv6, sleep(IPV6_GRACE_MS, [])]) : ipv6))];
  if (!records.length) throw noIpv4;
  return records;
}

async function readSystem(hostsFile: string, resolvConf: string) {
  const hosts = new Map<string, string[]>();
  for (const [address = '', ...names] of await readWords(hostsFile)) {
    if (isIP(address)) for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  const settings = await readWords(resolvConf);
  const search = settings.findLast(([key]) => key === 'search' || key === 'domain')?.slice(1) ?? [];
  const ndots = settings.flat().findLast((word) => /^ndots:\d+$/.test(word)) ?? 'ndots:1';
  return { hosts, search: search.filter((domain) => domain !== '.'), ndots: Number(ndots.split(':')[1]) };
}

async function readWords(file: string) {
  const text = await readFile(file, 'utf8').catch((error) => {
    if (['ENOENT', 'EACCES'].includes(codeOf(error))) return '';
    throw error;
  });
  return text.split('\n').map((line) =>
    line
      .replace(/[#;].*/, '')
      .trim()
      .toLowerCase()
      .split(/\s+/),
  );
}
