import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { inRoot } from '../../scripts/run.js';
import type { Hookwell } from './hookwell';

const { encodeReply } = createRequire(import.meta.url)('next/dist/compiled/react-server-dom-webpack/client.edge');

const manifest = (name: string) => JSON.parse(readFileSync(inRoot('.next/server', name), 'utf8'));

/** Turns `/(auth)/account/page` into `/account`, with `values` for the segments in brackets. */
export const addressOf = (route: string, values: Record<string, string> = {}) =>
  route
    .replace(/\/\(\w+\)|\/(page|route)$/g, '')
    .replace(/\/\[\[\.\.\.(\w+)\]\]/, (_all, name) => values[name] ?? '')
    .replace(/\[(\w+)\]/g, (_all, name) => values[name] ?? 'none') || '/';

/** Every page and route handler in the build. */
export const builtRoutes = () => Object.keys(manifest('app-paths-manifest.json'));

/** Every server action in the build, under a name such as `endpoints/rotate`, with a page that serves it. */
export function builtActions() {
  const actions = new Map<string, { id: string; page: string }>();
  for (const [id, { filename, exportedName, workers }] of Object.entries(
    manifest('server-reference-manifest.json').node,
  )) {
    const place = filename.replace(/^app\/(_components\/)?|(\/actions)?\.tsx?$|\/\[\w+\]/g, '');
    const name = `${place}/${exportedName}`;
    if (actions.has(name)) throw new Error(`Two actions are called ${name}.`);
    actions.set(name, { id, page: addressOf(Object.keys(workers)[0].slice('app'.length)) });
  }
  return actions;
}

/** Marks an action's argument as a form. */
export const form = (fields: Record<string, string> = {}) => ({ formFields: fields });

function toArgument(value) {
  if (!value?.formFields) return value;
  const data = new FormData();
  for (const [name, text] of Object.entries(value.formFields)) data.set(name, text);
  return data;
}

export const tokenIn = (text: string) => /token=([\w-]+)/.exec(text)[1];

/** Makes a browser's requests without a browser. It sends all its cookies to every path, whatever they say. */
export function visitor(hookwell: Hookwell, headers: Record<string, string> = {}) {
  const actions = builtActions();
  const cookies = new Map<string, string>();

  async function request(path: string, init: RequestInit = {}) {
    const cookie = [...cookies.values()].map((line) => line.split(';')[0]).join('; ');
    const response = await fetch(hookwell.url + path, {
      ...init,
      headers: { cookie, origin: hookwell.url, ...headers, ...init.headers },
      redirect: 'manual',
    });
    for (const line of response.headers.getSetCookie()) cookies.set(line.split('=')[0], line);
    return { status: response.status, location: response.headers.get('location'), text: await response.text() };
  }

  /** Gives the action's result. */
  async function act(name: string, ...args: unknown[]) {
    const { id, page } = actions.get(name);
    const body = await encodeReply(args.map(toArgument));
    const { status, text } = await request(page, { method: 'POST', headers: { 'next-action': id }, body });
    const result = /\d+:(\{"ok":(true|false),.*)$/m.exec(text);
    if (!result) throw new Error(`${name} answered ${status}: ${text.slice(0, 300)}`);
    return JSON.parse(result[1]);
  }

  /** Gives the data of an action that must succeed. */
  async function must(name: string, ...args: unknown[]) {
    const result = await act(name, ...args);
    if (!result.ok) throw new Error(`${name} was refused: ${result.error}`);
    return result.data;
  }

  async function signInWith(provider: string, fields: Record<string, string>) {
    const { csrfToken } = JSON.parse((await request('/api/auth/csrf')).text);
    const body = new URLSearchParams({ ...fields, csrfToken, json: 'true' });
    return request(`/api/auth/callback/${provider}`, { method: 'POST', body });
  }

  const self = {
    cookies,
    request,
    act,
    must,
    signInWith,
    async asAdmin() {
      await signInWith('password', { email: hookwell.env.ADMIN_EMAIL, password: hookwell.env.ADMIN_PASSWORD });
      return self;
    },
    async byInvitation(link: string, password: string) {
      const { ticket } = await must('(auth)/accept', tokenIn(link), form({ password }));
      await signInWith('link', { token: ticket });
      return self;
    },
    async byPortalToken(token: string) {
      await must('portal/enter/enterPortal', token, false);
      // This cookie counts at every address, so the link is also put to the test where a browser would not present it.
      cookies.set('hookwell.portal', `hookwell.portal=${token}`);
      return self;
    },
  };
  return self;
}
