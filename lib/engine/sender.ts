import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from './attempt';
import { counters } from './counters';
import type { Job } from './job';
import { type Held, Leases } from './leases';
import { record, type Result, resultOf } from './record';
import { Room } from './room';
import type { EndpointSettings } from './settings';

/** Past this many results that wait for the database, nothing new is accepted or claimed. */
const MAX_UNRECORDED = 5000;

interface Listener {
  roomFreed(): void;
  /** The endpoint has, or may have, a row that is due at `at`. */
  wakeAt(endpoint: EndpointSettings, at: number): void;
}

/** Takes leased deliveries from their request to their record. */
export class Sender {
  readonly room = new Room();
  private readonly leases = new Leases();
  private unrecorded = 0;

  constructor(private readonly listener: Listener) {}

  get busy() {
    return this.leases.held.size > 0;
  }

  get stalled() {
    return this.unrecorded > MAX_UNRECORDED;
  }

  /** Gives up after a while, so that publishers learn of an outage from their own statement. */
  async recordingKeepsUp() {
    for (let waited = 0; this.stalled && waited < 1000; waited += 10) await sleep(10);
  }

  /** The caller has taken the job's room. */
  send(job: Job) {
    const { endpoint, event, lease } = job;
    const held = { eventId: event.id, endpointId: endpoint.id, token: lease!.token };
    this.leases.add(held);
    counters().inFlight++;
    void attempt(job).then((made) => {
      counters().inFlight--;
      this.room.learn(endpoint, made);
      this.room.give(endpoint, 1, event.payload.length);
      this.listener.roomFreed();
      void this.finish(endpoint, held, resultOf(job, made));
    });
  }

  private async finish(endpoint: EndpointSettings, held: Held, result: Result) {
    const { wait } = result.row;
    this.unrecorded++;
    // An ordered endpoint's next delivery waits for this record, and a short retry would be late after a slow one.
    await record(result, endpoint.ordered || (wait !== undefined && wait < 1000));
    this.unrecorded--;
    this.leases.held.delete(held);
    if (wait !== undefined) this.listener.wakeAt(endpoint, Date.now() + wait + 2);
    else if (endpoint.ordered) this.listener.wakeAt(endpoint, 0);
    this.listener.roomFreed();
  }
}
