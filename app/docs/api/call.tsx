import { Badge, CodeBlock, type Tone } from '@/app/_components/ui';
import { jsonSchemaOf, parametersOf } from '@/lib/api/openapi';
import { type Route, statusesOf } from '@/lib/api/route';
import { config } from '@/lib/config';
import { curlOf, exampleOf } from './examples';
import { Fields, fieldsOf, FoldedFields, Prose } from './fields';

const TONES: Record<Route['method'], Tone> = { GET: 'info', POST: 'ok', PUT: 'warn', PATCH: 'warn', DELETE: 'danger' };

export function Call({ route }: { route: Route }) {
  const body = route.body && jsonSchemaOf(route.body, 'input');
  const answer = route.answer && !route.produces ? jsonSchemaOf(route.answer, 'output') : undefined;
  const parameters = parametersOf(route);
  const status = `Answers ${statusesOf(route).join(' or ')}`;
  return (
    <section id={route.name} className="grid scroll-mt-4 grid-cols-1 gap-x-10 gap-y-5 border-t py-9 xl:grid-cols-2">
      <div className="space-y-5">
        <div className="space-y-2">
          <h2 className="text-lg font-semibold tracking-tight">
            <a href={`#${route.name}`}>{route.summary}</a>
          </h2>
          <p className="flex items-start gap-2">
            <Badge tone={TONES[route.method]}>{route.method}</Badge>
            <code className="min-w-0 wrap-anywhere">/api/v1{route.path}</code>
          </p>
          {route.description && (
            <p className="text-base text-muted">
              <Prose text={route.description} />
            </p>
          )}
        </div>
        <Fields label="Path" fields={parameters.filter((parameter) => parameter.in === 'path')} markRequired={false} />
        <Fields label="Query" fields={parameters.filter((parameter) => parameter.in === 'query')} />
        {body && <Fields label="Body" fields={fieldsOf(body)} />}
        {answer && <FoldedFields label="Fields of the answer" fields={fieldsOf(answer)} markRequired={false} />}
      </div>
      <div className="top-6 space-y-3 self-start xl:sticky">
        <CodeBlock title="Request" label="request" code={curlOf(route, body, config().APP_URL)} />
        {answer ? (
          <CodeBlock title={status} label="answer" language="json" code={JSON.stringify(exampleOf(answer), null, 2)} />
        ) : (
          <p className="text-muted">{`${status} with ${route.produces ?? 'no body'}.`}</p>
        )}
      </div>
    </section>
  );
}
