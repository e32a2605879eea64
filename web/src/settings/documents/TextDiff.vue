<script setup lang="ts">
import { computed } from 'vue'
import { changes } from './changes'

const TAGS = { added: 'ins', removed: 'del', same: 'span' }

const { before, after } = defineProps<{ before: string; after: string }>()
const places = computed(() => changes(before, after))
</script>

<template>
  <p v-if="!places?.length" class="muted">{{ places ? 'No difference.' : 'The two differ too much to compare.' }}</p>
  <div v-else class="card" tabindex="0" role="group" aria-label="Changes">
    <div v-for="(lines, place) in places" :key="place" class="place">
      <component :is="TAGS[kind]" v-for="({ kind, text }, index) in lines" :key="index">{{ text }}</component>
    </div>
  </div>
</template>

<style scoped>
.card {
  max-height: 50dvh;
  overflow-y: auto;
  font: var(--small) / 1.6 var(--mono);
}

.place + .place {
  border-top: 1px dashed var(--line-strong);
}

.place > * {
  position: relative;
  display: block;
  min-height: 1lh;
  padding-inline: 1.75rem 0.75rem;
  text-decoration: none;
  white-space: pre-wrap;

  &::before {
    position: absolute;
    left: 0.625rem;
  }
}

ins {
  background: var(--accent-soft);

  &::before {
    content: '+';
  }
}

del {
  background: var(--danger-soft);

  &::before {
    content: '−';
  }
}
</style>
