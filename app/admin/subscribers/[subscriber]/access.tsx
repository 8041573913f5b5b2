import { Link2, UserPlus } from 'lucide-react';
import { ShownOnce } from '@/app/_components/console/shown-once';
import { ActionButton, ButtonLink, Card, Checkbox, Dialog, Field, Select } from '@/app/_components/ui';
import { endPortalLinks, makePortalLink } from '../actions';

const HOUR = 3600;

/** The two ways into a subscriber's portal: an account, or a link. */
export function PortalAccess({ id }: { id: string }) {
  return (
    <Card title="Portal access" description="Members have accounts. A link needs none, and ends by itself.">
      <div className="flex flex-wrap gap-2">
        <ButtonLink href={`/portal/${id}/settings`}>
          <UserPlus />
          Invite members
        </ButtonLink>
        <Dialog
          title="New portal link"
          trigger={
            <>
              <Link2 />
              New portal link
            </>
          }
        >
          <ShownOnce
            action={makePortalLink.bind(null, id)}
            name="portal link"
            warning="Anyone who has this link can open the portal until it ends."
          >
            <Field name="expiry" label="Ends after">
              <Select defaultValue={24 * HOUR}>
                <option value={HOUR}>1 hour</option>
                <option value={24 * HOUR}>1 day</option>
                <option value={7 * 24 * HOUR}>7 days</option>
              </Select>
            </Field>
            <Checkbox
              name="readOnly"
              label="Read only"
              hint="It changes nothing, resends nothing and reveals no secret."
            />
          </ShownOnce>
        </Dialog>
        <ActionButton
          variant="ghost"
          action={endPortalLinks.bind(null, id)}
          confirm={{
            title: 'End all portal links?',
            description: 'Those that your backend made end too. Members can still sign in.',
            label: 'End links',
            danger: true,
          }}
        >
          End all links
        </ActionButton>
      </div>
    </Card>
  );
}
