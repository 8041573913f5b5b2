import { testTypesOf } from '../catalog';
import type { SectionProps } from '../scope';
import { SecretCard } from './secret-card';

export async function Secret({ scope, endpoint }: SectionProps) {
  const { can } = scope;
  const [testType] = await testTypesOf(scope, endpoint);
  const may = { reveal: can('revealSecrets'), rotate: can('rotateSecrets'), test: can('sendTests') };
  return <SecretCard endpoint={endpoint} may={may} testType={testType!} />;
}
