import { execFileSync } from 'node:child_process';

/** A new self-signed certificate for this machine's two names, and its key, in PEM. */
export function selfSigned() {
  const request = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=localhost
    -addext subjectAltName=DNS:localhost,IP:127.0.0.1 -keyout - -out -`;
  const both = execFileSync('openssl', request.split(/\s+/), { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });
  const [key, cert] = both.split(/(?=-----BEGIN CERTIFICATE)/);
  return { key, cert };
}
