import { KeyRound, Plus } from 'lucide-react';
import { ShownOnce } from '@/app/_components/console/shown-once';
import {
  ActionButton,
  Badge,
  Card,
  Checkbox,
  Dialog,
  EmptyState,
  Field,
  Input,
  Notice,
  PageHeader,
  Status,
  Table,
  Td,
  Th,
  Time,
  Tr,
} from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { config } from '@/lib/config';
import { listApiKeys } from '@/lib/operations/api-keys/list-api-keys';
import { createKey, revokeKey } from './actions';

export const metadata = { title: 'API keys' };

function NewKey() {
  return (
    <Dialog
      title="New API key"
      trigger={
        <>
          <Plus />
          New API key
        </>
      }
      button={{ variant: 'primary' }}
    >
      <ShownOnce action={createKey} name="API key" warning="Keep it with your backend’s other secrets.">
        <Field name="name" label="Name" hint="Say where it is used. The audit log shows this name.">
          <Input placeholder="Billing service" />
        </Field>
        <fieldset className="flex flex-col gap-2">
          <legend className="mb-1.5 font-medium">Scope</legend>
          <Checkbox type="radio" name="scope" value="full" defaultChecked label="Full access" hint="The whole API." />
          <Checkbox
            type="radio"
            name="scope"
            value="publish"
            label="Publish only"
            hint="Publishes events and reads nothing."
          />
        </fieldset>
      </ShownOnce>
    </Dialog>
  );
}

export default async function ApiKeysPage() {
  const { actor, can } = await adminPage();
  const keys = await listApiKeys(actor);
  return (
    <>
      <PageHeader
        title="API keys"
        description="Your backend sends one as its bearer token. A revoked key stops working at once."
        actions={can('manageInstall') && <NewKey />}
      />
      {config().API_KEY && (
        <Notice>
          The <code>API_KEY</code> setting supplies another key with full access. To revoke that one, change the setting
          and restart.
        </Notice>
      )}
      <Card flush>
        {keys.length === 0 ? (
          <EmptyState icon={KeyRound} title="No API keys yet">
            Make one for each service that publishes events, so that each can be revoked alone.
          </EmptyState>
        ) : (
          <Table
            label="API keys"
            head={
              <>
                <Th>Name</Th>
                <Th from="md">Key</Th>
                <Th from="sm">Scope</Th>
                <Th>Last used</Th>
                <Th from="lg">Created</Th>
                <Th srOnly>Actions</Th>
              </>
            }
          >
            {keys.map((key) => (
              <Tr key={key.id}>
                <Td fill className={key.revokedAt ? 'text-muted' : 'font-medium'}>
                  {key.name}
                </Td>
                <Td from="md" className="text-muted">
                  <code>hwk_…{key.hint}</code>
                </Td>
                <Td from="sm">
                  <Badge>{key.scope === 'full' ? 'Full access' : 'Publish only'}</Badge>
                </Td>
                <Td className="text-muted">{key.lastUsedAt ? <Time value={key.lastUsedAt} /> : 'Never'}</Td>
                <Td from="lg" className="text-muted">
                  <Time value={key.createdAt} />
                </Td>
                <Td right>
                  {key.revokedAt && <Status>Revoked</Status>}
                  {!key.revokedAt && can('manageInstall') && (
                    <ActionButton
                      size="sm"
                      action={revokeKey.bind(null, key.id)}
                      confirm={{
                        title: `Revoke ${key.name}?`,
                        description: 'Every request that uses this key is refused from now on. This cannot be undone.',
                        label: 'Revoke key',
                        danger: true,
                      }}
                    >
                      Revoke
                    </ActionButton>
                  )}
                </Td>
              </Tr>
            ))}
          </Table>
        )}
      </Card>
    </>
  );
}
