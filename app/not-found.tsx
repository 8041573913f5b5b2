import { Panel } from './_components/shell/panel';
import { ButtonLink } from './_components/ui';

export default function NotFound() {
  return (
    <Panel title="Page not found" description="There is nothing at this address, or you do not have access to it.">
      <ButtonLink href="/" size="lg">
        Go to the start page
      </ButtonLink>
    </Panel>
  );
}
