import { onTestFinished } from 'vitest';
import { findProgram } from '../../scripts/programs.js';
import { freePort } from '../support/ports';
import { startProgram } from '../support/program';
import { tempFile } from './fixtures';

export const PROXY_SOURCE = '127.0.0.9';

export async function startProxy(settings = '') {
  const port = await freePort();
  const config = `Listen 127.0.0.1\nPort ${port}\nBind ${PROXY_SOURCE}\nBasicAuth ops s3cret\nLogLevel Info\n${settings}\n`;
  const proxy = await startProgram(findProgram('tinyproxy'), ['-d', '-c', tempFile(config)], /Accepting connections/);
  onTestFinished(() => proxy.kill());
  return { ...proxy, port, url: `http://ops:s%33cret@proxy.test:${port}` };
}
