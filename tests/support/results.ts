import { newId } from '@/lib/ids';

/** What the sender hands to recording after a 200 from the endpoint `ep`. */
export const deliveredRow = (event) => ({
  id: newId('atmpt'),
  event,
  endpoint: 'ep',
  subscriber: 'app',
  type: 'order.paid',
  url: '',
  headers: '',
  status: 200,
  response: '',
  ms: 1,
  lease: 1,
  outcome: 'delivered',
});
