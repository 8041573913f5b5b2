export interface Check {
  name: 'settings' | 'database' | 'key' | 'clock' | 'worker' | 'smtp';
  /** Only `failed` means that something is broken. */
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  detail: string;
}

export const check = (name: Check['name'], status: Check['status'], detail: string): Check => ({
  name,
  status,
  detail,
});

export const skipped = (names: Check['name'][], why: string) => names.map((name) => check(name, 'skipped', why));

/** A refused connection to a name with several addresses has a code but no message. */
export const reasonOf = (error: unknown) => (error as Error).message || String((error as { code?: string }).code);
