import { watch } from 'vue'
import { createRouter, createWebHashHistory } from 'vue-router'
import LoginPage from '@/account/LoginPage.vue'
import RegisterPage from '@/account/RegisterPage.vue'
import { token } from '@/api/token'
import MainChatPage from '@/chat/MainChatPage.vue'
import NewMindPage from '@/minds/NewMindPage.vue'
import SessionPage from '@/sessions/SessionPage.vue'
import WorkspaceGate from '@/workspace/WorkspaceGate.vue'

export const router = createRouter({
  history: createWebHashHistory(),
  routes: [
    { path: '/login', component: LoginPage },
    { path: '/register', component: RegisterPage, props: ({ query }) => ({ code: [query.code].flat()[0] ?? '' }) },
    {
      path: '/',
      component: WorkspaceGate,
      meta: { needsLogin: true },
      children: [
        { path: '', component: MainChatPage },
        { path: 'minds/new', component: NewMindPage },
        { path: 'sessions/:id(\\d+)', component: SessionPage, props: ({ params }) => ({ id: Number(params.id) }) },
      ],
    },
    { path: '/:unknown(.*)', redirect: '/' },
  ],
})

router.beforeEach((to) => (to.meta.needsLogin && !token.value ? '/login' : true))

watch(token, (present) => {
  if (!present) void router.replace('/login')
})
