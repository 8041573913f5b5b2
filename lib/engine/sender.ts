import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { attempt } from './attempt';
import { counters } from './counters';
import type { Job } from './job';
import { type Held, Leases } from './leases';
import { record, type Result, resultOf } from './record';
import { Room } from './room';
import type { EndpointSettings } from './settings';

/** Past this many results that wait for the database, nothing new is accepted or claimed. */
const MAX_UNRECORDED = 10_000;

/** Answers are read between the turns of the event loop, so that fewer sockets and less memory do the same work. */
const STARTS_PER_TURN = 48;

interface Listener {
  roomFreed(): void;
  /** The endpoint has, or may have, a row that is due at `at`. */
  wakeAt(endpoint: EndpointSettings, at: number): void;
}

interface Answered {
  endpoint: EndpointSettings;
  held: Held;
  result: Result;
}

/** An ordered endpoint's next delivery waits for this record, and a short retry would be late after a slow one. */
const isUrgent = ({ endpoint, result }: Answered) => endpoint.ordered || (result.row.wait ?? Infinity) < 1000;

/** Takes leased deliveries from their request to their record. */
export class Sender {
  readonly room = new Room();
  private readonly leases = new Leases();
  /** The ordered endpoints with a delivery under way. Each is woken when that is recorded. */
  private readonly lines = new Set<string>();
  private readonly ready: [Job, Held][] = [];
  private readonly answered: Answered[] = [];
  private unrecorded = 0;

  constructor(private readonly listener: Listener) {}

  get busy() {
    return this.leases.held.size > 0;
  }

  get stalled() {
    return this.unrecorded > MAX_UNRECORDED;
  }

  holdsLine({ id, ordered }: EndpointSettings) {
    return ordered && this.lines.has(id);
  }

  /** Holds back accepting while this process is behind with its own work. */
  async keepsUp() {
    // What is accepted faster than it can be started would have to be claimed, at twice the cost.
    for (let turns = this.ready.length / STARTS_PER_TURN - 4; turns > 0; turns--) await nextTurn();
    // It gives up after a while, so that publishers learn of an outage from their own statement.
    for (let waited = 0; this.stalled && waited < 1000; waited += 10) await sleep(10);
  }

  /** The caller has taken the job's room. */
  send(job: Job) {
    const { endpoint, event, lease } = job;
    const held = { eventId: event.id, endpointId: endpoint.id, token: lease!.token };
    this.leases.add(held);
    if (endpoint.ordered) this.lines.add(endpoint.id);
    // A throttle's tokens are for now, and a line has only this one request.
    if (endpoint.gated) this.start(job, held);
    else if (this.ready.push([job, held]) === 1) setImmediate(() => this.startSome());
  }

  private startSome() {
    for (const [job, held] of this.ready.splice(0, STARTS_PER_TURN)) this.start(job, held);
    if (this.ready.length > 0) setImmediate(() => this.startSome());
  }

  private start(job: Job, held: Held) {
    const { endpoint, event } = job;
    counters().inFlight++;
    void attempt(job).then((made) => {
      counters().inFlight--;
      this.room.learn(endpoint, made);
      this.room.give(endpoint, 1, event.payload.length);
      this.unrecorded++;
      const count = this.answered.push({ endpoint, held, result: resultOf(job, made) });
      if (count === 1) setImmediate(() => this.finish(this.answered.splice(0)));
    });
  }

  /** Takes the answers of one turn of the event loop. */
  private async finish(answered: Answered[]) {
    this.listener.roomFreed();
    await record(
      answered.map(({ result }) => result),
      answered.some(isUrgent),
    );
    this.unrecorded -= answered.length;
    for (const { endpoint, held, result } of answered) {
      this.leases.held.delete(held);
      if (result.row.wait !== undefined) this.listener.wakeAt(endpoint, Date.now() + result.row.wait + 2);
      if (endpoint.ordered) {
        this.lines.delete(endpoint.id);
        this.listener.wakeAt(endpoint, 0);
      }
    }
    this.listener.roomFreed();
  }
}
