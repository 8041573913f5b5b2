import { type AuthPageProps, readQuery } from '../../parts';
import { RequestLinkPanel } from '../../request-link-panel';

export const metadata = { title: 'Sign in by email' };

export default async function EmailSignInPage(props: AuthPageProps) {
  return <RequestLinkPanel purpose="sign-in" callbackUrl={(await readQuery(props)).callbackUrl} />;
}
