import { NoMatches } from '@/app/_components/deliveries/no-matches';
import { orRefusal } from '@/app/_components/deliveries/or-refusal';
import { Card } from '@/app/_components/ui';

/** Awaits a list whose filters come from the address. A bad one gives `refusal`, a card to show in the list's place. */
export async function readList<List>(listing: Promise<List>, path: string) {
  const { data, refusal } = await orRefusal(listing);
  return {
    list: data,
    refusal: refusal && (
      <Card flush>
        <NoMatches things="rows" path={path} refusal={refusal} />
      </Card>
    ),
  };
}
