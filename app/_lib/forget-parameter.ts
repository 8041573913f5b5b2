/** Takes a parameter that has done its work out of the browser's address, so that a reload or a refresh cannot repeat it. */
export function forgetParameter(name: string) {
  const url = new URL(location.href);
  if (!url.searchParams.has(name)) return;
  url.searchParams.delete(name);
  history.replaceState(null, '', url);
}
