import type { Choices } from '@/lib/operations/deliveries/list-choices';
import { explain } from '@/lib/outbound/causes';
import { Link, Notice, Time } from '../ui';
import { endpointHref, shortUrl } from './links';

/** What is broken right now, and since when. */
export function TroubledEndpoints({ endpoints }: { endpoints: Choices['endpoints'] }) {
  const troubled = endpoints.filter(({ disabled, failingSince }) => disabled || failingSince).slice(0, 5);
  return troubled.map((endpoint) => {
    const { endpointId, url, disabled, failingSince, lastCause } = endpoint;
    const link = (
      <Link href={endpointHref(endpoint)} className="link wrap-anywhere">
        {shortUrl(url)}
      </Link>
    );
    const title =
      failingSince && !disabled ? (
        <>
          {link} has been failing since <Time value={failingSince} format="datetime" />
        </>
      ) : (
        <>{link} is disabled</>
      );
    return (
      <Notice key={endpointId} tone="warn" title={title}>
        {failingSince && lastCause && `${explain({ cause: lastCause }).what} `}
        {disabled
          ? 'Enable it to recover its deliveries.'
          : 'Once it is fixed, resend one delivery or send a test event to prove it.'}
      </Notice>
    );
  });
}
