import { once } from '@/lib/once';

/** The worker's jobs in this process, by name. Empty when it runs no worker. */
export const wakers = once('wakers', () => new Map<string, () => void>());

/** Runs a background job sooner. Jobs also run on their own, so a lost wake-up costs only time. */
export const wakeJob = (name: string) => wakers().get(name)?.();
