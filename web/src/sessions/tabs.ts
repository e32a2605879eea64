export const TABS = [
  { to: '/sessions', name: 'Sessions' },
  { to: '/events', name: 'Events' },
  { to: '/outbox', name: 'Outbox' },
]
