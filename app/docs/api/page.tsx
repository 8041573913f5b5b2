import clsx from 'clsx';
import { Brand } from '@/app/_components/shell/brand';
import { Sidebar } from '@/app/_components/shell/nav';
import { CodeBlock, Link } from '@/app/_components/ui';
import { GROUPS } from '@/lib/api/routes';
import { config } from '@/lib/config';
import { Call } from './call';
import { Prose } from './fields';

export const metadata = { title: 'API reference' };

const RULES = {
  Keys: 'Send `Authorization: Bearer <key>` with an API key, or with a portal token, which reaches only its own subscriber.',
  Ids: 'A `uid` or `eventId` of your own works in a path wherever the id does.',
  Lists:
    'A list answers `data`, `iterator`, `prevIterator` and `done`. Pass either iterator back as `iterator` for the next or the previous page.',
  Errors:
    'An error is `{code, detail}`. A 422 lists each bad field as `{loc, msg, type}` under `detail`. An unknown field or parameter is refused, never ignored.',
  Repeats:
    'A POST with an `idempotency-key` header takes effect once. A repeat within 24 hours gets the first answer; the same key with another body gets 409.',
};

const slugOf = (name: string) => name.toLowerCase().replaceAll(' ', '-');

function Overview() {
  const sample = `import { Svix } from 'svix';

const hookwell = new Svix(process.env.API_KEY, {
  serverUrl: '${config().APP_URL}',
});

await hookwell.application.getOrCreate({
  uid: 'acme',
  name: 'Acme',
});
await hookwell.message.create('acme', {
  eventType: 'invoice.paid',
  payload: { invoice: 'in_1042', amount: 4900 },
});`;
  return (
    <div className="grid grid-cols-1 gap-x-10 gap-y-5 border-t py-9 xl:grid-cols-2">
      <dl className="space-y-4 text-base">
        {Object.entries(RULES).map(([name, rule]) => (
          <div key={name}>
            <dt className="font-semibold">{name}</dt>
            <dd className="text-muted">
              <Prose text={rule} />
            </dd>
          </div>
        ))}
      </dl>
      <CodeBlock title="With a Svix SDK" label="sample" language="javascript" code={sample} className="self-start" />
    </div>
  );
}

export default async function Page({ searchParams }: { searchParams: Promise<{ topic?: string }> }) {
  const { topic } = await searchParams;
  const group = GROUPS.find(({ name }) => slugOf(name) === topic);
  const item = (current: boolean) =>
    clsx('block rounded-md px-2 py-1.5 font-medium', current ? 'bg-accent-soft text-accent-text' : 'hover:bg-subtle');
  return (
    <div className="flex min-h-dvh max-md:flex-col">
      {/* The key folds the phone's menu when the topic changes. */}
      <Sidebar key={topic} brand={<Brand suffix="API" />}>
        <nav aria-label="Topics" className="-m-1 space-y-px overflow-y-auto p-1">
          <Link href="/docs/api" aria-current={group ? undefined : 'page'} className={item(!group)}>
            Overview
          </Link>
          {GROUPS.map(({ name, routes }) => {
            const current = name === group?.name;
            return (
              <div key={name}>
                <Link
                  href={`?topic=${slugOf(name)}`}
                  aria-current={current ? 'page' : undefined}
                  className={item(current)}
                >
                  {name}
                </Link>
                {(current ? routes : []).map((route) => (
                  <a
                    key={route.name}
                    href={`#${route.name}`}
                    className="ml-3 block border-l py-1 pl-3 text-muted hover:text-ink max-md:hidden"
                  >
                    {route.summary}
                  </a>
                ))}
              </div>
            );
          })}
        </nav>
      </Sidebar>
      <main className="mx-auto w-full max-w-7xl min-w-0 px-4 pt-8 md:px-10">
        <h1 className="text-2xl font-semibold tracking-tight">{group?.name ?? 'API reference'}</h1>
        <p className="pt-1 pb-7 text-base text-muted">
          {group ? (
            <Prose text={group.about} />
          ) : (
            <>
              One JSON API under <code>/api/v1</code>, which works with the Svix SDKs. It is also described in{' '}
              <a href="/api/v1/openapi.json" className="link">
                OpenAPI 3.1
              </a>
              .
            </>
          )}
        </p>
        {group ? group.routes.map((route) => <Call key={route.name} route={route} />) : <Overview />}
      </main>
    </div>
  );
}
