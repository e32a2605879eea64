import '@fontsource-variable/inter'
import './styles/theme.css'
import './styles/base.css'
import './styles/controls.css'
import './styles/layout.css'
import './ui/theme'
import { createApp } from 'vue'
import { RouterView } from 'vue-router'
import { router } from './router'
import { isOutdated } from './workspace/updates'

// After an upgrade of the hub, the parts of this page that it has not fetched yet are gone.
addEventListener('vite:preloadError', () => (isOutdated.value = true))

createApp(RouterView).use(router).mount('#app')
