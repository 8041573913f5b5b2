import { Panel } from '@/app/_components/shell/panel';
import { buttonClass } from '@/app/_components/ui';
import { currentBranding } from '@/app/_lib/branding';
import { href, param, type SearchParams } from '@/app/_lib/url';

export const metadata = { title: 'This link has expired' };

export default async function ExpiredPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { name, replyTo } = await currentBranding();
  const callbackUrl = param((await searchParams).callbackUrl);
  return (
    <Panel
      title="This link has expired"
      description={`Go back to ${name} and open your webhook settings again, or reload that page, to get a new one. Your webhooks are not affected.`}
    >
      <p className="text-muted">
        If a new link ends here too, allow cookies for this site{replyTo && `, or write to ${replyTo}`}.
      </p>
      {/* The sign-in page cannot be shown in a frame. */}
      <a className={buttonClass({ size: 'lg' })} target="_top" href={href('/sign-in', { callbackUrl })}>
        Sign in with an account
      </a>
    </Panel>
  );
}
