import { watch } from 'vue'
import { createRouter, createWebHashHistory, type RouteLocationNormalized, type RouteRecordRaw } from 'vue-router'
import { token } from '@/api/token'
import AgentPage from '@/chat/pages/AgentPage.vue'
import MainChatPage from '@/chat/pages/MainChatPage.vue'
import MessageLinkPage from '@/chat/pages/MessageLinkPage.vue'
import TrafficPage from '@/chat/pages/TrafficPage.vue'
import { unsubscribe } from '@/notifications/push'
import { SETTINGS } from '@/workspace/places'
import WorkspaceGate from '@/workspace/WorkspaceGate.vue'

declare module 'vue-router' {
  interface RouteMeta {
    needsLogin?: boolean
    /** The link of the sidebar that stands for this page. */
    under?: string
  }
}

const withId = ({ params }: RouteLocationNormalized) => ({ id: Number(params.id) })

const pages: RouteRecordRaw[] = [
  { path: '', component: MainChatPage },
  { path: 'traffic', component: TrafficPage },
  { path: 'agents/:name', component: AgentPage, props: true },
  { path: 'messages/:id(\\d+)', name: 'message', component: MessageLinkPage, props: withId },
  { path: 'threads/:id(\\d+)', component: () => import('@/chat/pages/ThreadPage.vue'), props: withId },
  { path: 'needs-you', component: () => import('@/needs/NeedsPage.vue') },
  { path: 'sessions', component: () => import('@/sessions/SessionsPage.vue') },
  { path: 'sessions/:id', redirect: ({ params }) => `/threads/${params.id}` },
  { path: 'events', component: () => import('@/sessions/EventsPage.vue'), meta: { under: '/sessions' } },
  { path: 'outbox', component: () => import('@/sessions/OutboxPage.vue'), meta: { under: '/sessions' } },
  { path: 'tasks', component: () => import('@/tasks/BoardPage.vue') },
  { path: 'tasks/:id', component: () => import('@/tasks/TaskPage.vue'), props: true, meta: { under: '/tasks' } },
  { path: 'minds/new', component: () => import('@/minds/NewMindPage.vue') },
  {
    path: 'settings',
    component: () => import('@/settings/SettingsPage.vue'),
    redirect: '/settings/account',
    meta: { under: '/settings' },
    children: SETTINGS.map(({ to, load }) => ({ path: to, component: load })),
  },
]

export const router = createRouter({
  history: createWebHashHistory(),
  routes: [
    { path: '/login', component: () => import('@/account/LoginPage.vue') },
    {
      path: '/register',
      component: () => import('@/account/RegisterPage.vue'),
      props: ({ query }) => ({ code: [query.code].flat()[0] ?? '' }),
    },
    { path: '/', component: WorkspaceGate, meta: { needsLogin: true }, children: pages },
    { path: '/:unknown(.*)', redirect: '/' },
  ],
})

router.beforeEach((to) => (to.meta.needsLogin && !token.value ? '/login' : true))

watch(token, (present) => {
  if (present) return
  void router.replace('/login')
  // Whoever uses this browser next must not read the person's notifications.
  void unsubscribe()
})
