import { equalityKey, isContainer, isObject } from './json-values';
import { spend, type Work } from './slices';

/** Up to here, looking a name up in each object is cheaper than grouping all their members. */
const FEW_OBJECTS = 8;

export const isIndex = (name: string) => /^(0|[1-9]\d*)$/.test(name);

/**
 * What a filter's path leads to in one payload: several values, once it has passed through an array.
 * It is worked out once for all of an event's filters, so their cost adds to the payload's instead of multiplying it.
 */
export class Field {
  /** Whether the path leads nowhere on some branch. As in MongoDB, that equals null. */
  private missing = false;
  private readonly values = new Set<unknown>();
  private children?: Map<string, Field>;
  private membersByName?: Map<string, unknown[]>;
  private objects: Record<string, unknown>[] = [];
  private arrays: unknown[][] = [];
  /** How many of the values, and of the items within them, are not arrays. */
  private leaves = 0;

  /** The rest is known once `read` has run. */
  isRead = false;
  readonly scalars = new Set<unknown>();
  readonly least: { number?: number; string?: string } = {};
  readonly greatest: { number?: number; string?: string } = {};
  /** Known once `readContainers` has run. */
  containers?: Set<string>;

  constructor(...values: unknown[]) {
    for (const value of values) this.values.add(value);
  }

  get exists() {
    return this.values.size > 0;
  }

  /** An array stands for itself and for each of its items. */
  *read(): Work<void> {
    if (this.missing) this.scalars.add(null);
    const lists: Iterable<unknown>[] = [this.values];
    for (const list of lists) {
      for (const value of list) {
        if (spend(2)) yield;
        if (Array.isArray(value)) {
          this.arrays.push(value);
          lists.push(value);
          continue;
        }
        this.leaves++;
        if (isObject(value)) this.objects.push(value);
        else this.addScalar(value);
      }
    }
    this.isRead = true;
  }

  private addScalar(value: unknown) {
    this.scalars.add(value);
    const { least, greatest } = this;
    if (typeof value === 'number') {
      if (least.number === undefined || value < least.number) least.number = value;
      if (greatest.number === undefined || value > greatest.number) greatest.number = value;
    } else if (typeof value === 'string') {
      if (least.string === undefined || value < least.string) least.string = value;
      if (greatest.string === undefined || value > greatest.string) greatest.string = value;
    }
  }

  *readContainers(longestKey: number): Work<void> {
    const keys = new Set<string>();
    for (const list of [this.objects, this.arrays]) {
      for (const container of list) keys.add(yield* equalityKey(container, longestKey));
    }
    this.containers = keys;
  }

  /** The field one name further, if it takes no work to say. */
  knownChild(name: string, indexed: boolean) {
    const child = this.children?.get(name);
    if (child || indexed || !this.isRead || this.leaves === 0) return child;
    if (this.membersByName) return this.membersByName.has(name) ? undefined : NOWHERE;
    if (this.objects.length > FEW_OBJECTS) return undefined;
    for (const object of this.objects) if (Object.hasOwn(object, name)) return undefined;
    return NOWHERE;
  }

  /** Only an object's own members and an array's indexes count: `length` and `constructor` are names like any other. */
  *child(name: string, indexed: boolean): Work<Field> {
    if (this === NOWHERE) return this;
    if (!this.isRead) yield* this.read();
    const child = new Field();
    const members = yield* this.members(name);
    for (const member of members) {
      child.values.add(member);
      if (spend(2)) yield;
    }
    child.missing = this.missing || (!indexed && members.length < this.leaves);
    for (const value of indexed ? this.values : []) {
      if (isContainer(value) && Object.hasOwn(value, name)) child.values.add(Reflect.get(value, name));
      else child.missing = true;
      if (spend(2)) yield;
    }
    (this.children ??= new Map()).set(name, child);
    return child;
  }

  private *members(name: string): Work<unknown[]> {
    if (this.objects.length <= FEW_OBJECTS) {
      return this.objects.filter((object) => Object.hasOwn(object, name)).map((object) => object[name]);
    }
    if (!this.membersByName) {
      const grouped = new Map<string, unknown[]>();
      for (const object of this.objects) {
        for (const key of Object.keys(object)) {
          if (!grouped.get(key)?.push(object[key])) grouped.set(key, [object[key]]);
          if (spend(2)) yield;
        }
        if (spend(1)) yield;
      }
      this.membersByName = grouped;
    }
    return this.membersByName.get(name) ?? [];
  }
}

/** Every field that is simply absent. */
const NOWHERE: Field = Object.assign(new Field(), { isRead: true, containers: new Set<string>() });
NOWHERE.scalars.add(null);
