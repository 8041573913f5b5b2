import { goSample } from './go';
import { nodeSample } from './node';
import { phpSample } from './php';
import { pythonSample } from './python';
import { recipe, type SampleOptions } from './recipe';
import { rubySample } from './ruby';

const LANGUAGES = [
  { language: 'node', label: 'Node', render: nodeSample },
  { language: 'python', label: 'Python', render: pythonSample },
  { language: 'php', label: 'PHP', render: phpSample },
  { language: 'go', label: 'Go', render: goSample },
  { language: 'ruby', label: 'Ruby', render: rubySample },
] as const;

export interface VerificationSample {
  language: (typeof LANGUAGES)[number]['language'];
  label: string;
  /** One function, which holds no secret. */
  code: string;
}

export function verificationSamples(options: SampleOptions): VerificationSample[] {
  const steps = recipe(options);
  return LANGUAGES.map(({ language, label, render }) => ({ language, label, code: render(steps) }));
}
