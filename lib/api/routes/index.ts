import { endpointRoutes, operationalRoutes } from './endpoints';
import { eventTypeRoutes } from './event-types';
import { installRoutes } from './install';
import { portalAccessRoutes } from './portal-access';
import { subscriberRoutes } from './subscribers';

export const GROUPS = [
  { name: 'Subscribers', about: 'Your customers. On the wire, a subscriber is an `app`.', routes: subscriberRoutes },
  { name: 'Endpoints', about: "A subscriber's URLs, with their secrets and filters.", routes: endpointRoutes },
  { name: 'Event types', about: 'The catalog that subscribers choose from.', routes: eventTypeRoutes },
  { name: 'Portal access', about: 'Links that let a subscriber manage its own webhooks.', routes: portalAccessRoutes },
  {
    name: 'Operational webhooks',
    about: 'Your own endpoints, which hear of exhausted deliveries and of failing, recovered and disabled endpoints.',
    routes: operationalRoutes,
  },
  { name: 'Install', about: 'Health, metrics, and pausing all sending.', routes: installRoutes },
];

export const ROUTES = GROUPS.flatMap(({ routes }) => routes);
