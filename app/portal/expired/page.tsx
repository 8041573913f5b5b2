import { Panel } from '@/app/_components/shell/panel';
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
      footer={
        <>
          Have an account? {/* The sign-in page cannot be shown in a frame. */}
          <a className="link" target="_top" href={href('/sign-in', { callbackUrl })}>
            Sign in
          </a>
        </>
      }
    >
      <p className="text-muted">
        If a new link ends here too, allow cookies for this site{replyTo && `, or write to ${replyTo}`}.
      </p>
    </Panel>
  );
}
