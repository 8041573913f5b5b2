import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, onTestFinished } from 'vitest';
import { createClient } from '@/lib/outbound/client';
import { startReceiver } from '../support/receiver';

const folder = mkdtempSync(path.join(tmpdir(), 'hookwell-outbound-'));
afterAll(() => rmSync(folder, { recursive: true }));

let files = 0;
export function tempFile(text = '') {
  const file = path.join(folder, String(++files));
  writeFileSync(file, text);
  return file;
}

/** A client that may reach 127.0.0.1 alone, and knows nothing of this machine's DNS. */
export function testClient(options = {}) {
  const client = createClient({
    allowedSubnets: ['127.0.0.1/32'],
    allowHttp: false,
    dnsServers: [],
    hostsFile: tempFile(),
    resolvConf: tempFile(),
    ...options,
  });
  onTestFinished(() => client.close());
  const post = (url, request = {}) =>
    client.post({ url, headers: [], body: Buffer.from('{}'), timeoutMs: 60_000, ...request });
  return { post, close: client.close };
}

export async function testReceiver(respond?, options?) {
  const receiver = await startReceiver(respond, options);
  onTestFinished(receiver.stop);
  return receiver;
}

/** A TCP server that answers each connection's first bytes as `onData` says, or never. */
export async function rawServer(onData = (_socket) => {}) {
  const sockets = [];
  const server = createServer((socket) => {
    sockets.push(socket);
    socket.on('error', () => {}).once('data', () => onData(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { host: `127.0.0.1:${server.address().port}`, sockets };
}

/** `zone(name, type)` gives IPv4 addresses, 'stall', 'fail', or nothing for an unknown name. */
export async function dnsServer(zone, ttl = 0) {
  const asked = [];
  const server = createSocket('udp4', (query, from) => {
    const labels = [];
    let end = 12;
    for (; query[end]; end += query[end] + 1) labels.push(query.toString('latin1', end + 1, end + 1 + query[end]));
    const name = labels.join('.').toLowerCase();
    const type = query.readUInt16BE(end + 1) === 1 ? 'A' : 'AAAA';
    if (type === 'A') asked.push(name);

    const found = zone(name, type);
    if (found === 'stall') return;
    const code = found === 'fail' ? 2 : found ? 0 : 3;
    const addresses = code === 0 && type === 'A' ? found : [];
    const header = [query[0], query[1], 0x81, 0x80 | code, 0, 1, 0, addresses.length, 0, 0, 0, 0];
    const records = addresses.flatMap((ip) => [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, ttl, 0, 4, ...ip.split('.').map(Number)]);
    server.send(Buffer.from([...header, ...query.subarray(12, end + 5), ...records]), from.port, from.address);
  });
  await once(server.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { dnsServers: [`127.0.0.1:${server.address().port}`], asked };
}

/** A certificate authority, and a way to have it issue server certificates. */
export function authority() {
  const openssl = (words, ...args) => execFileSync('openssl', [...words.split(' '), ...args], { stdio: 'pipe' });
  const newKey = '-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes';
  const [caFile, caKey] = [tempFile(), tempFile()];
  openssl(`req -x509 ${newKey} -days 2 -subj /CN=authority-${files}`, '-keyout', caKey, '-out', caFile);

  function issue(names, { expired = false } = {}) {
    const [key, request] = [tempFile(), tempFile()];
    openssl(`req ${newKey} -subj /CN=receiver`, '-keyout', key, '-out', request);
    const config = tempFile(
      `[issue]\ndatabase=${tempFile()}\nserial=${tempFile('01')}\ndefault_md=sha256\npolicy=any\n` +
        `x509_extensions=names\n[any]\ncommonName=supplied\n[names]\nsubjectAltName=${names}\n`,
    );
    const dates = expired ? '-startdate 200101000000Z -enddate 200102000000Z' : '-days 2';
    const paths = ['-config', config, '-cert', caFile, '-keyfile', caKey, '-in', request, '-outdir', folder];
    return { key: readFileSync(key), cert: openssl(`ca -batch -notext -name issue ${dates}`, ...paths) };
  }
  return { ca: readFileSync(caFile, 'utf8'), caFile, issue };
}
