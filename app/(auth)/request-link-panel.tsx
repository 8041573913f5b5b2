import { Panel } from '@/app/_components/shell/panel';
import { Form, Submit } from '@/app/_components/ui';
import { config } from '@/lib/config';
import { mailLink } from './actions';
import { BackToSignIn, EmailField } from './parts';

const TEXTS = {
  'sign-in': { title: 'Sign in by email', description: 'We will mail you a link that signs you in.' },
  reset: { title: 'Reset your password', description: 'We will mail you a link to choose a new one.' },
};

const WITHOUT_MAIL =
  'This server does not send mail. Ask an owner or an admin to remove you and invite you again. An admin’s password can also be reset on the server, with the hookwell command.';

export function RequestLinkPanel({ purpose, callbackUrl }: { purpose: keyof typeof TEXTS; callbackUrl: string }) {
  const footer = <BackToSignIn callbackUrl={callbackUrl} />;
  if (!config().SMTP_URL) return <Panel title={TEXTS[purpose].title} description={WITHOUT_MAIL} footer={footer} />;
  return (
    <Panel {...TEXTS[purpose]} footer={footer}>
      <Form action={mailLink.bind(null, purpose, callbackUrl)}>
        <EmailField />
        <Submit size="lg">Send link</Submit>
      </Form>
    </Panel>
  );
}
