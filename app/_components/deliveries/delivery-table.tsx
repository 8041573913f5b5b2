import type { DeliveryRow } from '@/lib/operations/deliveries/rows';
import { Badge, Link, Table, Td, Th, Time, Tr } from '../ui';
import { EventName } from './event-name';
import { openKey, shortUrl } from './links';
import { DeliveryStatus, NextAttempt, outcomeLabel } from './status';

interface DeliveryTableProps {
  rows: DeliveryRow[];
  /** The address that opens a row, given its `openKey`. */
  hrefOf: (open: string) => string;
  open?: string;
  showSubscriber?: boolean;
  /** Keeps the scroll position, for a row that opens on the same page. */
  inPlace?: boolean;
}

// Columns follow the table's own width, which halves when a row is open beside it.
const [MEDIUM, WIDE] = ['@max-xl:hidden', '@max-3xl:hidden'];

export function DeliveryTable({ rows, hrefOf, open, showSubscriber, inPlace }: DeliveryTableProps) {
  const head = (
    <>
      <Th>Status</Th>
      <Th>Event</Th>
      <Th className={MEDIUM}>Last result</Th>
      <Th className={WIDE} right>
        Attempts
      </Th>
      <Th className={WIDE}>Next attempt</Th>
      <Th right>Published</Th>
    </>
  );
  return (
    <div className="@container">
      <Table label="Deliveries" head={head}>
        {rows.map((row) => {
          const key = openKey(row);
          return (
            <Tr key={key} selected={key === open}>
              <Td>
                <DeliveryStatus delivery={row} />
              </Td>
              <Td fill>
                <div className="items-baseline gap-3 @4xl:flex">
                  <div className="max-w-full shrink-0 truncate">
                    <Link
                      href={hrefOf(key)}
                      scroll={!inPlace}
                      aria-current={key === open || undefined}
                      className="row-link scroll-my-20 font-medium -outline-offset-2"
                    >
                      {row.eventType}
                    </Link>
                    {row.test && <Badge className="ml-2">Test</Badge>}
                    {row.holdsLine && row.attemptCount > 0 && (
                      <Badge tone="warn" className="ml-2">
                        Holds the line
                      </Badge>
                    )}
                  </div>
                  <EventName id={row.eventId} uid={row.eventUid} />
                </div>
                <div className="text-xs text-muted">
                  {showSubscriber && `${row.subscriberName} · `}
                  {shortUrl(row.endpointUrl)}
                </div>
              </Td>
              <Td className={`${MEDIUM} text-muted tabular-nums`}>{outcomeLabel(row)}</Td>
              <Td className={`${WIDE} text-muted`} right>
                {row.attemptCount}
              </Td>
              <Td className={`${WIDE} text-muted`}>
                <NextAttempt delivery={row} />
              </Td>
              <Td className="text-muted" right>
                <Time value={row.publishedAt} className="relative" />
              </Td>
            </Tr>
          );
        })}
      </Table>
    </div>
  );
}
