import { useSyncExternalStore } from 'react';

const subscribe = () => () => {};

/** False on the server and during hydration, when handlers and the browser's time zone are not there yet. */
export const useHydrated = () =>
  useSyncExternalStore(
    subscribe,
    () => true,
    () => false,
  );
