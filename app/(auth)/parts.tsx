import { Panel } from '@/app/_components/shell/panel';
import { ButtonLink, Field, Input, Link } from '@/app/_components/ui';
import { href, localPath, param, type SearchParams } from '@/app/_lib/url';
import { MIN_PASSWORD_LENGTH } from '@/lib/access/passwords';

export interface AuthPageProps {
  searchParams: Promise<SearchParams>;
}

export async function readQuery({ searchParams }: AuthPageProps) {
  const query = await searchParams;
  return { query, token: param(query.token) ?? '', callbackUrl: localPath(param(query.callbackUrl)) };
}

export function EmailField({ email }: { email?: string }) {
  return (
    <Field name="email" label="Email">
      <Input type="email" autoComplete="username" defaultValue={email} autoFocus={!email} required />
    </Field>
  );
}

export function NameField() {
  return (
    <Field name="name" label="Your name" optional>
      <Input autoComplete="name" />
    </Field>
  );
}

/** `email` tells a password manager whose password this is. */
export function NewPasswordField({ label = 'New password', email }: { label?: string; email?: string | null }) {
  return (
    <>
      {email && <input hidden readOnly autoComplete="username" value={email} />}
      <Field name="password" label={label} hint={`At least ${MIN_PASSWORD_LENGTH} characters.`}>
        <Input type="password" autoComplete="new-password" required />
      </Field>
    </>
  );
}

export function BackToSignIn({ callbackUrl }: { callbackUrl: string }) {
  return (
    <Link className="link" href={href('/sign-in', { callbackUrl })}>
      Back to sign-in
    </Link>
  );
}

export function SpentLink({ advice, to, label }: { advice: string; to: string; label: string }) {
  return (
    <Panel title="This link no longer works" description={`It has expired or has already been used. ${advice}`}>
      <ButtonLink size="lg" href={to}>
        {label}
      </ButtonLink>
    </Panel>
  );
}
