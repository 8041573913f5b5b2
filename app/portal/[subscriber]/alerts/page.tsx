import { Bell } from 'lucide-react';
import { shortUrl } from '@/app/_components/deliveries/links';
import {
  ButtonLink,
  Card,
  EmptyState,
  Link,
  LiveRefresh,
  PageHeader,
  Status,
  Table,
  Td,
  Th,
  Time,
  Tr,
} from '@/app/_components/ui';
import { portalPage } from '@/app/_lib/actor';
import { href } from '@/app/_lib/url';
import { config } from '@/lib/config';
import { ALERTS_SHOWN, listAlerts } from '@/lib/operations/alerts/list-alerts';

export const metadata = { title: 'Alerts' };

const KINDS = {
  exhausted: <Status tone="danger">Failed</Status>,
  failing: <Status tone="warn">Failing</Status>,
  disabled: <Status>Disabled</Status>,
  recovered: <Status tone="ok">Recovered</Status>,
};

export default async function AlertsPage({ params }: { params: Promise<{ subscriber: string }> }) {
  const { actor, subscriber, base } = await portalPage((await params).subscriber);
  const alerts = await listAlerts(actor, subscriber.id);
  const mailed = Boolean(config().SMTP_URL);
  return (
    <>
      <LiveRefresh everyMs={5000} />
      <PageHeader
        title="Alerts"
        description={`News of your endpoints. ${mailed ? 'Owners and alert addresses get it by mail too.' : 'This server sends no mail, so it shows only here.'}`}
        actions={mailed && <ButtonLink href={`${base}/settings`}>Alert addresses</ButtonLink>}
      />
      <Card flush>
        {alerts.length ? (
          <Table
            label="Alerts"
            head={
              <>
                <Th>Alert</Th>
                <Th>Endpoint</Th>
                <Th from="sm" right>
                  Latest
                </Th>
              </>
            }
          >
            {alerts.map(({ id, kind, url, tag, endpointId, headline, reason, lastAt }) => (
              <Tr key={id}>
                <Td>
                  {KINDS[kind]}
                  <div className="mt-1 text-xs text-muted sm:hidden">
                    <Time value={lastAt} className="relative" />
                  </div>
                </Td>
                <Td fill>
                  <Link
                    href={href(`${base}/deliveries`, { endpoint: endpointId, unresolved: '1' })}
                    className="row-link block font-medium wrap-anywhere whitespace-normal!"
                  >
                    {shortUrl(url)}
                  </Link>
                  {tag && <div className="text-xs wrap-anywhere whitespace-normal!">{tag}</div>}
                  <div className="text-xs whitespace-normal! text-muted">
                    {headline} {reason}
                  </div>
                </Td>
                <Td from="sm" right className="text-muted">
                  <Time value={lastAt} className="relative" />
                </Td>
              </Tr>
            ))}
          </Table>
        ) : (
          <EmptyState icon={Bell} title="No alerts">
            One appears here when an endpoint keeps failing, runs out of retries, is disabled or recovers.
          </EmptyState>
        )}
      </Card>
      {alerts.length === ALERTS_SHOWN && <p className="text-muted">These are the latest {ALERTS_SHOWN}.</p>}
    </>
  );
}
