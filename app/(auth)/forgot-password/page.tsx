import { type AuthPageProps, readQuery } from '../parts';
import { RequestLinkPanel } from '../request-link-panel';

export const metadata = { title: 'Reset your password' };

export default async function ForgotPasswordPage(props: AuthPageProps) {
  return <RequestLinkPanel purpose="reset" callbackUrl={(await readQuery(props)).callbackUrl} />;
}
