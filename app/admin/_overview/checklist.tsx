import { CircleCheck } from 'lucide-react';
import { ButtonLink, Card, CodeBlock } from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { href } from '@/app/_lib/url';
import { config } from '@/lib/config';
import type { SetupProgress } from '@/lib/operations/install/setup-progress';

const curl = (path: string, body: object) =>
  [
    `curl '${config().APP_URL}/api/v1${path}'`,
    '-H "Authorization: Bearer $API_KEY"',
    "-H 'Content-Type: application/json'",
    `-d '${JSON.stringify(body)}'`,
  ].join(' \\\n  ');

function stepsOf({ subscriber, hasApiKey, hasEndpoint }: SetupProgress) {
  // A uid holds no quote or space, so it is safe in the command.
  const reference = subscriber ? (subscriber.uid ?? subscriber.id) : 'acme';
  return [
    {
      title: 'Make an API key',
      done: hasApiKey,
      text: 'Your backend publishes with it. The commands below read it from $API_KEY.',
      link: { href: '/admin/api-keys', label: 'Go to API keys' },
    },
    {
      title: 'Create a subscriber',
      done: Boolean(subscriber),
      text: 'One for each customer of yours. Create it here, or from your backend with this command.',
      link: { href: '/admin/subscribers', label: 'Go to subscribers' },
      command: curl('/app', { name: 'Acme', uid: 'acme' }),
    },
    {
      title: 'Add an endpoint',
      done: hasEndpoint,
      text: 'The URL that gets the webhooks. Subscribers add their own in the portal, and so can you.',
      link: subscriber && { href: `/portal/${subscriber.id}/endpoints/new`, label: 'Add an endpoint' },
    },
    {
      title: 'Publish an event',
      done: false,
      text: 'Use the form, or run this command. Hookwell signs the event, delivers it and retries.',
      link: subscriber && { href: href('/admin/publish', { subscriber: reference }), label: 'Go to Publish' },
      command: curl(`/app/${reference}/msg`, { eventType: 'invoice.paid', payload: { id: 'in_1' } }),
    },
  ];
}

/** Shown until the first event is published. */
export async function Checklist({ progress }: { progress: SetupProgress }) {
  // The support role can take none of the steps.
  const { can } = await adminPage();
  return (
    <Card
      flush
      title="Send your first webhook"
      description="This list ticks itself off as you go."
      className="max-w-3xl"
    >
      <ol className="divide-y">
        {stepsOf(progress).map(({ title, done, text, link, command }, index) => (
          <li key={title} className="flex gap-3 px-4 py-3.5">
            {done ? (
              <CircleCheck role="img" aria-label="Done" aria-hidden={false} className="size-5! text-ok" />
            ) : (
              <span className="grid size-5 shrink-0 place-items-center rounded-full border border-line-strong text-xs text-muted">
                {index + 1}
              </span>
            )}
            <div className="flex min-w-0 flex-1 flex-col gap-2">
              <div>
                <h3 className={done ? 'text-muted' : 'font-medium'}>{title}</h3>
                {!done && <p className="text-muted">{text}</p>}
              </div>
              {!done && link && can('manageInstall') && (
                <ButtonLink size="sm" className="self-start" href={link.href}>
                  {link.label}
                </ButtonLink>
              )}
              {!done && command && <CodeBlock code={command} label={`command to ${title.toLowerCase()}`} />}
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}
