export type SearchParams = Record<string, string | string[] | undefined>;

/** A query parameter's value, however often it was given. */
export const param = (value: SearchParams[string]) => (Array.isArray(value) ? value[0] : value) || undefined;

/** `href('/admin/audit', { ...query, after: id })`. Empty values are left out. */
export function href(path: string, query: Record<string, string | number | string[] | null | undefined>) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value == null || value === '' ? [] : [[name, String(value)]])),
  );
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** The proxy puts the page's path and query here, which layouts and actions cannot otherwise see. */
export const PAGE_HEADER = 'x-hookwell-page';

/** Where to go after signing in: `target` if it is a page of this site, or else the start page. */
export function localPath(target: string | undefined) {
  const url = URL.parse(target ?? '/', 'http://local');
  return url?.origin === 'http://local' && !url.pathname.startsWith('//') ? url.pathname + url.search : '/';
}
