import { db } from '@/lib/db/client';

const MAX_DESCRIPTION = 60;

type Named = { id: string; url: string; uid: string | null; description: string };

const hostOf = ({ url }: Named) => URL.parse(url)?.host;

function titleOf({ description, uid }: Named) {
  const letters = [...description.replace(/\s+/g, ' ').trim()];
  return (letters.length > MAX_DESCRIPTION ? [...letters.slice(0, MAX_DESCRIPTION), '…'] : letters).join('') || uid;
}

/** What tells an endpoint from the `others` on its host: its description or uid, or else its id. */
function tagOf(endpoint: Named, others: Named[]) {
  if (others.length === 0) return null;
  const title = titleOf(endpoint);
  return title && !others.some((other) => titleOf(other) === title) ? title : endpoint.id;
}

/**
 * Adds to each row what a mail calls its endpoint: the host, with a `tag` if the subscriber has other endpoints there.
 * A mail never holds a URL's path or query, which may have a token in it.
 */
export async function withEndpointNames<Row extends { subscriberId: string; endpointId: string }>(rows: Row[]) {
  const endpoints = await db().endpoint.findMany({
    where: { subscriberId: { in: [...new Set(rows.map(({ subscriberId }) => subscriberId))] } },
    select: { id: true, subscriberId: true, url: true, uid: true, description: true, deletedAt: true },
  });
  const mentioned = new Set(rows.map(({ endpointId }) => endpointId));
  const byHost = Map.groupBy(
    endpoints.filter(({ id, deletedAt }) => !deletedAt || mentioned.has(id)),
    (endpoint) => `${endpoint.subscriberId} ${hostOf(endpoint)}`,
  );
  const names = new Map<string, { endpointName: string; tag: string | null }>();
  for (const neighbours of byHost.values()) {
    for (const endpoint of neighbours.filter(({ id }) => mentioned.has(id))) {
      const tag = tagOf(
        endpoint,
        neighbours.filter((other) => other !== endpoint),
      );
      names.set(endpoint.id, { endpointName: `${hostOf(endpoint)}${tag ? ` (${tag})` : ''}`, tag });
    }
  }
  return rows.flatMap((row) => {
    const name = names.get(row.endpointId);
    return name ? { ...row, ...name } : [];
  });
}
