import { ButtonLink, Notice } from '@/app/_components/ui';
import { isHookwellError } from '@/lib/errors';

/** Awaits a list whose filters come from the address. A bad one gives `refusal`, a notice to show in the list's place. */
export async function orRefusal<List>(listing: Promise<List>, resetHref: string) {
  try {
    return { list: await listing, refusal: null };
  } catch (error) {
    if (!isHookwellError(error, 'invalid') && !isHookwellError(error, 'not_found')) throw error;
    const reset = <ButtonLink href={resetHref}>Clear filters</ButtonLink>;
    const refusal = (
      <Notice tone="danger" title="This filter cannot be used" action={reset}>
        {error.message}
      </Notice>
    );
    return { list: null, refusal };
  }
}
