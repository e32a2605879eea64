import '@fontsource-variable/inter'
import './styles/theme.css'
import './styles/base.css'
import './styles/controls.css'
import { createApp } from 'vue'
import { RouterView } from 'vue-router'
import { router } from './router'

createApp(RouterView).use(router).mount('#app')
