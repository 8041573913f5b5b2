import { Field, Input } from '@/app/_components/ui';

interface Props {
  subscriber?: { name: string; uid: string | null; alertEmails: string[]; throttleRate: number | null };
}

export function SubscriberFields({ subscriber }: Props) {
  return (
    <>
      <Field name="name" label="Name">
        <Input defaultValue={subscriber?.name} />
      </Field>
      <Field
        name="uid"
        label="UID"
        optional
        hint="Your own id for this customer. The API takes it wherever it takes the id."
      >
        <Input mono defaultValue={subscriber?.uid ?? ''} />
      </Field>
      <Field
        name="alertEmails"
        label="Alert addresses"
        optional
        hint="Mailed about failing endpoints, as its owners are. Separate them with commas."
      >
        <Input inputMode="email" defaultValue={subscriber?.alertEmails.join(', ')} />
      </Field>
      <Field
        name="throttleRate"
        label="Throttle"
        optional
        hint="The most requests a second, over all its endpoints. Waiting spends no attempts."
      >
        <Input
          inputMode="numeric"
          placeholder="No limit"
          className="max-w-40"
          defaultValue={subscriber?.throttleRate ?? ''}
        />
      </Field>
    </>
  );
}
