import { attemptRoutes } from './attempts';
import { deliveryRoutes } from './deliveries';
import { endpointRoutes, operationalRoutes } from './endpoints';
import { eventTypeRoutes } from './event-types';
import { eventRoutes } from './events';
import { failureRoutes } from './failures';
import { installRoutes } from './install';
import { portalAccessRoutes } from './portal-access';
import { publishRoutes } from './publishing';
import { recoveryRoutes } from './recoveries';
import { subscriberRoutes } from './subscribers';

export const GROUPS = [
  {
    name: 'Events',
    about: 'A payload of some event type, published to one subscriber. On the wire, an event is a `msg`.',
    routes: [...publishRoutes, ...eventRoutes],
  },
  { name: 'Subscribers', about: 'Your customers. On the wire, a subscriber is an `app`.', routes: subscriberRoutes },
  { name: 'Endpoints', about: "A subscriber's URLs, with their secrets and filters.", routes: endpointRoutes },
  { name: 'Event types', about: 'The catalog that subscribers choose from.', routes: eventTypeRoutes },
  { name: 'Deliveries', about: 'One event to one endpoint.', routes: deliveryRoutes },
  { name: 'Attempts', about: 'One HTTP request of a delivery, scheduled or manual.', routes: attemptRoutes },
  { name: 'Failures', about: 'What is failing or exhausted, across subscribers.', routes: failureRoutes },
  {
    name: 'Recoveries',
    about: 'Stored bulk resends, which survive restarts. On the wire, a recovery is a background task.',
    routes: recoveryRoutes,
  },
  { name: 'Portal access', about: 'Links that let a subscriber manage its own webhooks.', routes: portalAccessRoutes },
  {
    name: 'Operational webhooks',
    about: 'Your own endpoints, which hear of exhausted deliveries and of failing, recovered and disabled endpoints.',
    routes: operationalRoutes,
  },
  { name: 'Install', about: 'Health, metrics, and pausing all sending.', routes: installRoutes },
];

export const ROUTES = GROUPS.flatMap(({ routes }) => routes);
