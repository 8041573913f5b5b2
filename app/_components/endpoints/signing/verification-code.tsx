import { Card, CodeBlock, Tabs } from '@/app/_components/ui';
import { href, param } from '@/app/_lib/url';
import { config } from '@/lib/config';
import { schemeChangeAdvice } from '@/lib/verification-samples/receiver-steps';
import { verificationSamples } from '@/lib/verification-samples/samples';
import { installCommand, packageSample } from '@/lib/verification-samples/with-package';
import type { SectionProps } from '../scope';

const FRAMEWORKS = [
  { language: 'express', label: 'Express' },
  { language: 'fetch', label: 'Fetch' },
] as const;

export function VerificationCode({ endpoint, path, query }: SectionProps) {
  const { signatureScheme: scheme, customSignature: custom, id: endpointId, address: url } = endpoint;
  const options = { scheme, custom, endpointId, url, form: endpoint.contentType === 'form' };
  const samples = [
    ...FRAMEWORKS.map((sample) => ({
      ...sample,
      code: packageSample(sample.language, options),
      packaged: true as const,
    })),
    ...verificationSamples(options).map((sample) => ({ ...sample, packaged: false as const })),
  ];
  const shown = samples.find(({ language }) => language === param(query.code)) ?? samples[0]!;
  const highlighted = shown.packaged || shown.language === 'node' ? 'javascript' : shown.language;
  return (
    <Card title="Verify requests" description={schemeChangeAdvice(scheme, custom)}>
      <div className="flex flex-col gap-3">
        <Tabs
          variant="segments"
          label="Language"
          tabs={samples.map(({ language, label }) => ({
            label,
            href: href(`${path}/signing`, { code: language }),
            current: language === shown.language,
          }))}
        />
        <p className="text-muted">
          {shown.packaged
            ? 'hookwell-verify checks the signature and its time, and drops duplicates. It has no dependencies.'
            : 'One function. Give it the raw body, before any JSON parser has touched it.'}
        </p>
        {shown.packaged && <CodeBlock wrap label="install command" code={installCommand(config().APP_URL)} />}
        <CodeBlock label={`${shown.label} code`} code={shown.code} language={highlighted} />
      </div>
    </Card>
  );
}
