import { refusalInWords } from '@/app/_lib/words';
import { isHookwellError } from '@/lib/errors';

/** For reads whose input comes from the address, where a typo should get a message and keep the rest of the page. */
export async function orRefusal<Data>(read: Promise<Data>): Promise<{ data?: Data; refusal?: string }> {
  try {
    return { data: await read };
  } catch (error) {
    if (!isHookwellError(error)) throw error;
    return { refusal: refusalInWords(error) };
  }
}
