/** At most one timer per key: the earliest asked for. */
export class Alarms {
  private readonly timers = new Map<string, { at: number; timer: NodeJS.Timeout }>();

  set(key: string, at: number, ring: () => void) {
    const earlier = this.timers.get(key);
    if (earlier && earlier.at <= at) return;
    clearTimeout(earlier?.timer);
    const timer = setTimeout(
      () => {
        this.timers.delete(key);
        ring();
      },
      Math.max(0, at - Date.now()),
    );
    this.timers.set(key, { at, timer: timer.unref() });
  }

  has(key: string) {
    return this.timers.has(key);
  }

  get size() {
    return this.timers.size;
  }
}
