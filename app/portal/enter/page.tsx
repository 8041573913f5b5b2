import { Panel } from '@/app/_components/shell/panel';
import { Enter } from './enter';

export default function EnterPage() {
  return (
    <Panel title="Opening the portal…">
      <Enter />
    </Panel>
  );
}
