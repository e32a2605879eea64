<script setup lang="ts">
import ClockTime from '@/ui/ClockTime.vue'
import NameAvatar from '@/ui/NameAvatar.vue'

defineProps<{ sender: string; agent?: boolean; at?: number | string; addressee?: string; continues?: boolean }>()
</script>

<template>
  <article :class="{ continues }" :aria-label="sender">
    <NameAvatar v-if="!continues" class="avatar" :name="sender" :agent />
    <div class="body">
      <header v-if="!continues">
        <b class="truncated">{{ sender }}</b>
        <span v-if="addressee" class="addressee truncated">to {{ addressee }}</span>
        <ClockTime v-if="at" :at />
      </header>
      <slot />
    </div>
  </article>
</template>

<style scoped>
article {
  display: grid;
  grid-template-columns: var(--avatar-size) minmax(0, 1fr);
  align-items: start;
  column-gap: 0.75rem;
  margin-top: 1.125rem;
}

.continues {
  margin-top: 0.375rem;
}

.avatar {
  margin-top: 0.1875rem;
}

.body {
  display: grid;
  grid-column: 2;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.125rem;
}

header {
  display: flex;
  align-items: baseline;
  gap: 0.5rem;
  line-height: 1.3;
}

b {
  font-weight: 600;
}

.addressee {
  color: var(--muted);
  font-size: var(--small);
}
</style>
