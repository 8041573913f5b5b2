/** Each role with what it may do, in the order of the form. */
export type Roles = Record<string, string>;

export const MEMBER_ROLES = {
  member: 'Manages endpoints and secrets, resends and recovers.',
  owner: 'Also invites and removes members, and gets the alerts.',
  viewer: 'Reads everything but secrets, and changes nothing.',
};

export const ADMIN_ROLES = {
  support: 'Reads, resends and dismisses. Cannot reveal secrets, create or delete.',
  admin: 'Can do everything.',
};
