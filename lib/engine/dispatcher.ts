import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { log } from '@/lib/log';
import { once } from '@/lib/once';
import { Alarms } from './alarms';
import { claimAtGates } from './gate';
import type { Job } from './job';
import { Pressure, WINDOW_MS } from './pressure';
import { Sender } from './sender';
import { cachedSettings, type EndpointSettings, forgetSettings, loadSettings } from './settings';
import { failHeldBack, skipEvent } from './skip';
import { type Ask, type Claimed, claimRows } from './sql/claim-rows';
import { HORIZON_MS } from './sql/due-heads';
import { findWaiting } from './sql/find-waiting';

/** Rows per claim, shared among the endpoints that wait. */
const CLAIM_SIZE = 1000;
const HELD_LINE_REST_MS = 1500;

type Target = { id: string; subscriber: { id: string } };

/** The time in which a worker, or a call of the cron route, lets this process send. */
export interface Shift {
  /** Nothing is claimed after this. */
  claimUntil: number;
  /** A request that is still unanswered then times out. */
  cutAt: number;
  /** After this, an endpoint is claimed for only if its whole timeout fits before `cutAt`. */
  halfway: number;
  /** Set once an endpoint has been left for a later shift for that reason. */
  leftWork?: boolean;
}

const WORKER_SHIFT: Shift = { claimUntil: Infinity, cutAt: Infinity, halfway: Infinity };

/** Decides what this process sends next: events handed over by accept, and rows claimed from the queue. */
class Dispatcher {
  private readonly sender = new Sender({
    roomFreed: () => this.kick(),
    wakeAt: (target, at) => this.wakeAt(target, at),
  });
  private readonly room = this.sender.room;
  /** The subscriber of each endpoint that may have due rows, in the order of their turns. */
  private readonly waiting = new Map<string, string>();
  /** The endpoints whose latest claim reached a recovery, and so found nothing more pressing. */
  private readonly recovering = new Set<string>();
  private readonly pressure = new Pressure();
  private readonly alarms = new Alarms();
  private readonly throttled = new Alarms();
  /** Ordered endpoints whose line was found held. The rows behind the holder look due to every poll. */
  private readonly heldLines = new Alarms();
  /** Until when it may claim: for ever in a worker, for a while in a call of the cron route. */
  private openUntil = 0;
  private readonly shifts = new Set<Shift>();
  private running = false;
  private atGates = false;
  private kicked = false;
  private reserved = 0;

  /** Lets it claim during the shift, or until the returned function is called. */
  open(shift: Shift = { ...WORKER_SHIFT }) {
    const update = () => (this.openUntil = Math.max(0, ...[...this.shifts].map(({ claimUntil }) => claimUntil)));
    this.shifts.add(shift);
    update();
    this.kick();
    return () => {
      this.shifts.delete(shift);
      update();
    };
  }

  /** Whether a shift has time for a request to the endpoint. If none has, each is told that it leaves work. */
  private hasTimeFor({ timeoutMs }: EndpointSettings) {
    if (this.openUntil === Infinity) return true;
    const shifts = [...this.shifts];
    if (shifts.some(({ cutAt, halfway }) => Date.now() < Math.max(halfway, cutAt - timeoutMs))) return true;
    for (const shift of shifts) shift.leftWork = true;
    return false;
  }

  private get claiming() {
    return Date.now() < this.openUntil;
  }

  /** Resolves when all that was due has been sent and recorded or, once it may no longer claim, all that was claimed. */
  async idle(giveUpAt = Infinity) {
    const busy = () => this.running || this.reserved > 0 || this.atGates || this.sender.busy;
    while ((busy() || (this.claiming && this.throttled.size + this.waiting.size > 0)) && Date.now() < giveUpAt)
      await sleep(10);
  }

  /** Whether live traffic needs this process, so that bulk work should go slowly. */
  get pressed() {
    return this.pressure.left() !== Infinity;
  }

  keepsUp() {
    return this.sender.keepsUp();
  }

  /** Takes room for a hand-over, if this process runs a worker and has it. `send` or `unreserve` must follow. */
  reserve(endpoint: EndpointSettings, bytes: number) {
    if (this.openUntil !== Infinity || endpoint.gated || endpoint.paused || this.sender.stalled) return false;
    if (!this.room.fits(endpoint, bytes)) return false;
    this.room.take(endpoint, 1, bytes);
    this.reserved++;
    return true;
  }

  unreserve(endpoint: EndpointSettings, bytes: number) {
    this.reserved--;
    this.room.give(endpoint, 1, bytes);
    this.kick();
  }

  send(job: Job) {
    this.reserved--;
    this.sender.send(job);
  }

  wakeAt(endpoint: Target, at: number) {
    const inMs = at - Date.now();
    if (inMs > HORIZON_MS || !this.claiming || this.throttled.has(endpoint.id)) return;
    if (inMs > 0) return this.alarms.set(endpoint.id, at, () => this.wakeAt(endpoint, 0));
    this.waiting.set(endpoint.id, endpoint.subscriber.id);
    this.kick();
  }

  /** Finds every endpoint with due work. This alone is enough; the other wake-ups only make it quicker. */
  async poll() {
    for (const { endpointId, subscriberId, version, inMs } of await findWaiting()) {
      if (cachedSettings(subscriberId)?.version !== version) forgetSettings(subscriberId);
      if (this.openUntil === Infinity && this.heldLines.has(endpointId)) continue;
      this.wakeAt({ id: endpointId, subscriber: { id: subscriberId } }, inMs && Date.now() + inMs + 2);
    }
  }

  /** Fails what has waited a whole schedule's time behind a shrunk share. */
  async failHeldBack() {
    let more = false;
    for (const [id, subscriberId] of [...this.waiting]) {
      const endpoint = cachedSettings(subscriberId)?.endpoints.get(id);
      if (!endpoint || endpoint.gated || endpoint.paused || !this.room.isShrunk(id)) continue;
      if (await failHeldBack(endpoint)) more = true;
    }
    return more;
  }

  private kick() {
    if (this.waiting.size === 0) return;
    this.kicked = true;
    if (!this.running) void this.run();
  }

  private async run() {
    this.running = true;
    try {
      while (this.kicked && this.claiming) {
        // The answers of one turn of the event loop free their room together.
        await nextTurn();
        this.kicked = false;
        if (!this.sender.stalled) await this.round();
      }
    } catch (err) {
      // The next poll finds them again.
      this.waiting.clear();
      log().warn({ err }, 'Deliveries could not be claimed');
    }
    this.running = false;
  }

  private async round() {
    const unknown = [...new Set(this.waiting.values())].filter((id) => !cachedSettings(id));
    const loaded = new Set(unknown);
    await Promise.all(unknown.map(loadSettings));

    const asks: Ask[] = [];
    const gated = new Map<string, EndpointSettings>();
    const each = Math.max(8, Math.ceil(CLAIM_SIZE / this.waiting.size));
    let asked = 0;
    for (const [id, subscriberId] of this.waiting) {
      const subscriber = cachedSettings(subscriberId);
      if (asked >= CLAIM_SIZE || (!subscriber && !loaded.has(subscriberId))) {
        this.kicked = true;
        break;
      }
      const endpoint = subscriber?.endpoints.get(id);
      if (
        !endpoint ||
        endpoint.disabled ||
        endpoint.paused ||
        this.sender.holdsLine(endpoint) ||
        !this.hasTimeFor(endpoint)
      ) {
        this.waiting.delete(id);
      } else if (endpoint.gated) {
        // Endpoints that share a subscriber's tokens take turns.
        const turn = subscriber!.throttleRate ? subscriberId : id;
        if (gated.size < CLAIM_SIZE && !gated.has(turn) && this.room.requestsFor(endpoint) > 0)
          gated.set(turn, endpoint);
      } else if (this.room.requestsFor(endpoint) > 0) {
        const yields = this.recovering.has(id) || this.room.isFailing(id);
        if (yields && this.pressure.left() <= 0) {
          this.alarms.set('pressure', Date.now() + WINDOW_MS, () => this.kick());
          continue;
        }
        const ask = this.ask(endpoint, yields ? Math.min(each, this.pressure.left()) : each);
        if (yields) this.pressure.spend(ask.requests);
        this.waiting.delete(id);
        this.recovering.delete(id);
        asked += ask.requests;
        asks.push(ask);
      }
    }
    if (gated.size > 0 && !this.atGates) void this.besideRounds(this.claimGated([...gated.values()], each));
    if (asks.length > 0) await this.claim(asks, () => claimRows(asks, this.room.bytesLeft()));
  }

  private ask(endpoint: EndpointSettings, atMost: number): Ask {
    const requests = Math.min(this.room.requestsFor(endpoint), atMost);
    const bytes = this.room.bytesFor(endpoint);
    this.room.take(endpoint, requests, 0);
    return { endpoint, requests, bytes };
  }

  private async claim<Result extends Claimed>(asks: Ask[], statement: () => Promise<Result>) {
    const cutAt = Math.max(...[...this.shifts].map((shift) => shift.cutAt));
    const claimed = await statement().finally(() =>
      asks.forEach((ask) => this.room.give(ask.endpoint, ask.requests, 0)),
    );
    for (const job of claimed.jobs) {
      this.room.take(job.endpoint, 1, job.event.payload.length);
      if (Number.isFinite(cutAt)) job.cutAt = cutAt;
      this.sender.send(job);
      if (job.lease!.recoveryId) this.recovering.add(job.endpoint.id);
      // It may have more. It goes to the back, and leaves when a claim finds nothing.
      if (!job.endpoint.gated) this.wakeAt(job.endpoint, 0);
    }
    for (const { id, cancelled } of claimed.withdrawn) {
      await skipEvent(id, cancelled ? 'cancelled' : 'expunged');
    }
    return claimed;
  }

  private async claimGated(endpoints: EndpointSettings[], each: number) {
    const asks: Ask[] = [];
    for (const endpoint of endpoints) {
      if (this.room.requestsFor(endpoint) <= 0) continue;
      this.waiting.delete(endpoint.id);
      asks.push(this.ask(endpoint, endpoint.ordered ? 1 : each));
    }
    const { throttled, heldLines } = await this.claim(asks, () => claimAtGates(asks, this.room.bytesLeft()));
    for (const id of heldLines) this.heldLines.set(id, Date.now() + HELD_LINE_REST_MS, () => {});
    for (const { endpoint, forMs } of throttled) {
      this.throttled.set(endpoint.id, Date.now() + forMs, () => this.wakeAt(endpoint, 0));
    }
  }

  /** The claim at the gates is a transaction of several statements, so the rounds do not wait for it. */
  private async besideRounds(claim: Promise<void>) {
    this.atGates = true;
    await claim.catch((err) => log().warn({ err }, 'Deliveries could not be claimed'));
    this.atGates = false;
    this.kick();
  }
}

export const dispatcher = once('dispatcher', () => new Dispatcher());
