<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/types'
import CodeBox from '@/ui/CodeBox.vue'
import ModalDialog from '@/ui/ModalDialog.vue'
import { addressOf, KINDS } from './kinds'

/** What to paste into a source's service. Only a new source comes with its secret. */
const { source } = defineProps<{ source: Schemas['SourceInfo'] & { secret?: string } }>()
defineEmits<{ close: [] }>()

const kind = computed(() => KINDS[source.kind])
const recipe = computed(() => {
  const address = addressOf(source)
  return address ? kind.value.recipe?.(address, source.secret ?? 'YOUR_SECRET') : undefined
})
const { origin, protocol } = location
</script>

<template>
  <ModalDialog :title="`Connect ${source.name}`" :wide="!!recipe" @close="$emit('close')">
    <template v-if="recipe">
      <p>{{ recipe.steps }}</p>
      <CodeBox v-for="(code, label) in recipe.paste" :key="label" :label :code />
      <p v-if="kind.isRemote && protocol !== 'https:'" class="caveat">
        {{ kind.name }} needs an HTTPS address that it can reach. Put the hub's public one for {{ origin }}.
      </p>
      <small v-if="source.kind !== 'slack'" class="muted">{{
        source.secret
          ? 'Copy the secret now: it is shown only this once.'
          : 'The secret was shown when the source was made. If it is lost, edit the source to set another.'
      }}</small>
    </template>
    <p v-else>
      The hub fetches the bot's updates, so there is nothing to paste. Write to the bot, then allow yourself in
      <RouterLink to="/needs-you">Needs you</RouterLink>.
    </p>
    <div class="cluster end"><button class="button primary" @click="$emit('close')">Done</button></div>
  </ModalDialog>
</template>

<style scoped>
.caveat {
  padding: 0.5rem 0.75rem;
  border-radius: var(--radius);
  background: var(--warning-soft);
  color: var(--warning);
  font-size: var(--medium);
}
</style>
