async function adminCookie({ url, env }) {
  const cookies = (response) => response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]);
  const form = await fetch(`${url}/api/auth/csrf`);
  const body = new URLSearchParams({ ...(await form.json()), email: env.ADMIN_EMAIL, password: env.ADMIN_PASSWORD });
  const headers = { cookie: cookies(form).join('; ') };
  return cookies(
    await fetch(`${url}/api/auth/callback/password`, { method: 'POST', headers, body, redirect: 'manual' }),
  ).join('; ');
}

/** Gives a function that reads a page or an API call as the admin, and times it. */
export async function adminReader(sender) {
  const headers = {
    cookie: await adminCookie(sender),
    authorization: `Bearer ${sender.apiKey}`,
    'accept-encoding': 'identity',
  };
  return async (path) => {
    const began = performance.now();
    const response = await fetch(sender.url + path, { headers });
    const text = await response.text();
    if (!response.ok || response.url.includes('/sign-in'))
      throw new Error(`${path}: ${response.status} at ${response.url}`);
    return { text, ms: performance.now() - began };
  };
}
