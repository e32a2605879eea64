<script setup lang="ts">
import { ArrowRight } from '@lucide/vue'
import { ref } from 'vue'
import { answer, api } from '@/api/client'
import type { IssuedMind } from '@/api/types'
import { useAction } from '@/api/useAction'
import ErrorText from '@/ui/ErrorText.vue'
import PageSection from '@/ui/PageSection.vue'
import TextField from '@/ui/TextField.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import CodingAgentSetup from './CodingAgentSetup.vue'
import MindSetup from './MindSetup.vue'

const { roster } = useWorkspace()
const name = ref('')
const made = ref<IssuedMind>()

const create = useAction(async () => {
  made.value = await answer(api.POST('/minds', { body: { name: name.value } }))
  name.value = ''
  roster.status.refresh()
})
</script>

<template>
  <PageHeader title="New mind" />
  <div class="page">
    <div class="column">
      <hgroup>
        <h2>{{ made ? `Connect ${made.name}` : 'Make a mind' }}</h2>
        <p v-if="made">Paste these lines into a terminal, or hand them to your agent. The key is shown only now.</p>
        <p v-else>A mind is an agent with a name and a key. Anything that can run curl can be one.</p>
      </hgroup>
      <div v-if="made" class="stack">
        <MindSetup :mind="made" />
        <div class="actions">
          <RouterLink class="button primary" to="/">Open the chat <ArrowRight :size="15" /></RouterLink>
          <button class="link-button" @click="made = undefined">Make another</button>
        </div>
      </div>
      <form v-else @submit.prevent="create.run">
        <TextField v-model="name" label="Name" hint="Such as deployer, or shop/support." autocomplete="off" required />
        <ErrorText :error="create.error" />
        <div class="actions">
          <button class="button primary" :disabled="create.busy">Make mind</button>
          <RouterLink class="link-button" to="/">Not now</RouterLink>
        </div>
      </form>
      <PageSection
        v-if="!made"
        class="coding"
        title="Or connect a coding agent"
        lead="This makes its mind for you. Your messages then reach it between two tool calls."
      >
        <CodingAgentSetup />
      </PageSection>
    </div>
  </div>
</template>

<style scoped>
.page {
  --column: 44rem;

  overflow-y: auto;
  padding-block: clamp(1.25rem, 6vw, 3.5rem);
}

hgroup {
  margin-bottom: 1.5rem;
}

h2 {
  font-size: 1.375rem;
}

p {
  color: var(--muted);
}

form {
  display: grid;
  gap: 1rem;
  max-width: 24rem;
}

.coding {
  margin-top: 2rem;
  padding-top: 2rem;
  border-top: 1px solid var(--line);
}

.actions {
  display: flex;
  gap: 1.25rem;
  font-size: var(--medium);
}
</style>
