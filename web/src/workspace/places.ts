import {
  ArrowLeftRight,
  Bell,
  Bot,
  ChartColumn,
  Inbox,
  KeyRound,
  ListChecks,
  MessagesSquare,
  Route,
  ScrollText,
  SlidersHorizontal,
  Sparkles,
  UserRound,
  Users,
  Webhook,
  Zap,
} from '@lucide/vue'
import type { Component } from 'vue'

export interface Place {
  to: string
  name: string
  icon: Component
}

export const PAGES: Place[] = [
  { to: '/', name: 'Main chat', icon: MessagesSquare },
  { to: '/needs-you', name: 'Needs you', icon: Inbox },
  { to: '/traffic', name: 'Agent traffic', icon: ArrowLeftRight },
  { to: '/tasks', name: 'Tasks', icon: ListChecks },
  { to: '/sessions', name: 'Sessions', icon: Zap },
]

/** Each is a route, a tab of the settings, and a place that search finds. */
export const SETTINGS: (Place & { load: () => Promise<Component> })[] = [
  { to: '/settings/account', name: 'Account', icon: UserRound, load: () => import('@/settings/AccountSettings.vue') },
  {
    to: '/settings/notifications',
    name: 'Notifications',
    icon: Bell,
    load: () => import('@/notifications/NotificationSettings.vue'),
  },
  { to: '/settings/people', name: 'People', icon: Users, load: () => import('@/settings/people/PeopleSettings.vue') },
  { to: '/settings/minds', name: 'Minds', icon: Bot, load: () => import('@/settings/MindSettings.vue') },
  { to: '/settings/tokens', name: 'Tokens', icon: KeyRound, load: () => import('@/settings/TokenSettings.vue') },
  {
    to: '/settings/profiles',
    name: 'Profiles',
    icon: Sparkles,
    load: () => import('@/settings/profiles/ProfileSettings.vue'),
  },
  {
    to: '/settings/sources',
    name: 'Sources',
    icon: Webhook,
    load: () => import('@/settings/sources/SourceSettings.vue'),
  },
  {
    to: '/settings/routing',
    name: 'Routing',
    icon: Route,
    load: () => import('@/settings/documents/RoutingSettings.vue'),
  },
  {
    to: '/settings/instructions',
    name: 'Instructions',
    icon: ScrollText,
    load: () => import('@/settings/documents/InstructionSettings.vue'),
  },
  {
    to: '/settings/workspace',
    name: 'Workspace',
    icon: SlidersHorizontal,
    load: () => import('@/settings/WorkspaceSettings.vue'),
  },
  { to: '/settings/usage', name: 'Usage', icon: ChartColumn, load: () => import('@/settings/usage/UsageSettings.vue') },
]

export const agentPath = (name: string): string => `/agents/${encodeURIComponent(name)}`
export const taskPath = (id: string): string => `/tasks/${encodeURIComponent(id)}`
