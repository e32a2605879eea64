<script setup lang="ts">
import { useAction } from '@/api/useAction'
import ErrorText from './ErrorText.vue'

defineOptions({ inheritAttrs: false })
const { work } = defineProps<{ work: () => Promise<unknown> }>()
const action = useAction(() => work())
</script>

<template>
  <ErrorText :error="action.error" />
  <button type="button" class="button" :disabled="action.busy" v-bind="$attrs" @click="action.run"><slot /></button>
</template>
