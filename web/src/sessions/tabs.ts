export const TABS = [
  { to: '/sessions', name: 'Sessions' },
  { to: '/events', name: 'Events' },
]
