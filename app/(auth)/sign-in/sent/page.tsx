import { Panel } from '@/app/_components/shell/panel';
import { type AuthPageProps, BackToSignIn, readQuery } from '../../parts';

export const metadata = { title: 'Check your mail' };

export default async function LinkSentPage(props: AuthPageProps) {
  return (
    <Panel
      title="Check your mail"
      description="If that address has an account, a link is on its way. Look in your spam folder too."
      footer={<BackToSignIn callbackUrl={(await readQuery(props)).callbackUrl} />}
    />
  );
}
