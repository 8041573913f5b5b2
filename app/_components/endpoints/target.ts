import type { Endpoint } from '@/lib/operations/endpoints/present';

export const refOf = ({ subscriberId, id }: Endpoint) => ({ subscriber: subscriberId, endpoint: id });

export const nameOf = ({ description, address }: Pick<Endpoint, 'description' | 'address'>) =>
  description || new URL(address).host;
