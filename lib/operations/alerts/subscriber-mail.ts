import type { Block } from '@/lib/mail/layout';
import { explain } from '@/lib/outbound/causes';
import { exhaustedIn, groupItems, type Item } from './items';
import {
  counted,
  deadline,
  deliveries,
  endpointLink,
  headline,
  isOperational,
  listed,
  OPERATIONAL_FRAME,
  recoverPath,
  subscriberFrame,
  whatHappened,
} from './wording';

type Group = [Item, ...Item[]];

/** Of failing, disabled and recovered, only an endpoint's newest still holds. */
const stateOf = (items: Item[]) => items.find(({ kind }) => kind !== 'exhausted');

const STATE_LINES = {
  enabled: [],
  disabled: ['While it is disabled, its deliveries are skipped. Enable it, then recover them.'],
  deleted: ['It has since been deleted, so these cannot be recovered.'],
};

function endpointBox(items: Group): Block {
  const { subscriberId, endpointId, endpointName, endpointState } = items[0];
  const state = stateOf(items);
  const exhausted = items.filter(({ kind }) => kind === 'exhausted').sort((a, b) => b.count - a.count);
  const told = state ? [state, ...exhausted] : exhausted;
  const cause = told[0]!.cause;
  const lines = [
    ...told.map((item) => `${headline(item)} ${whatHappened(item.cause)}`.trim()),
    ...(cause && endpointState !== 'deleted' ? [explain({ cause }).advice] : []),
    ...STATE_LINES[endpointState],
  ];
  const link = endpointLink(subscriberId, endpointId);
  return { title: endpointName, lines, link: endpointState === 'deleted' ? undefined : link };
}

const STATE_SUBJECTS = [
  ['disabled', 'was disabled', 'were disabled'],
  ['failing', 'is failing', 'are failing'],
  ['recovered', 'has recovered', 'have recovered'],
] as const;

/** The exhausted deliveries, and the gravest news of an endpoint. */
function subjectOf(endpoints: Group[]) {
  const name = (groups: Group[]) =>
    groups.length === 1 ? groups[0]![0].endpointName : counted(groups.length, 'endpoint');
  const failed = endpoints.filter(exhaustedIn);
  const [state] = STATE_SUBJECTS.flatMap(([kind, one, many]) => {
    const groups = endpoints.filter((items) => stateOf(items)?.kind === kind);
    return groups.length ? `${name(groups)} ${groups.length === 1 ? one : many}` : [];
  });
  const exhausted = failed.length > 0 && `${deliveries(exhaustedIn(failed.flat()))} to ${name(failed)} failed`;
  return [exhausted, state].filter(Boolean).join('; ');
}

function frameOf({ subscriberId, subscriberName }: Item, publisher: string, toAdmins: boolean) {
  if (isOperational(subscriberId)) return OPERATIONAL_FRAME;
  const frame = subscriberFrame(publisher, subscriberName);
  const why = toAdmins
    ? `You get this as an admin, because ${subscriberName} has no owner or alert address.`
    : `${frame.why} If you have no account, open your webhook settings in ${publisher} and go to Deliveries, ` +
      'or ask an owner to invite you.';
  return { ...frame, why };
}

/** The alert about one subscriber. Its links grant nothing, since mail is forwarded and alert addresses are shared. */
export function subscriberMail(items: Group, { publisher, toAdmins }: { publisher: string; toAdmins: boolean }) {
  const { subscriberId } = items[0];
  const endpoints = groupItems(items, 'endpointId');
  const heading = subjectOf(endpoints);
  const { topic, about, why } = frameOf(items[0], publisher, toAdmins);
  const blocks: Block[] = [
    about,
    ...listed(endpoints, 'endpoint', endpointBox),
    { button: 'Review and recover', url: recoverPath(subscriberId) },
    ...deadline(items),
    { note: `${why} Alerts come at most hourly, and daily while nothing changes.` },
  ];
  return { subscriberId, subject: `${topic}: ${heading}`, heading, blocks };
}
