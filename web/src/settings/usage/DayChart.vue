<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatCount } from '@/ui/format'

interface Day {
  day: string
  /** Stacked, from the bottom. */
  parts: number[]
}

const { days, legend = [] } = defineProps<{ title: string; days: Day[]; legend?: string[] }>()

const calendar = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' })
const dateOf = (day?: Day): string => (day ? calendar.format(new Date(day.day)) : '')
const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0)
const describe = (day: Day): string =>
  `${dateOf(day)}: ${day.parts.map((count, at) => `${formatCount(count)} ${legend[at] ?? ''}`.trim()).join(', ')}`

const totals = computed(() => days.map(({ parts }) => sum(parts)))
const highest = computed(() => Math.max(...totals.value))
const pointed = ref<Day>()
</script>

<template>
  <figure class="card stack" :aria-label="title">
    <figcaption>
      <span
        ><b>{{ formatCount(sum(totals)) }}</b> {{ title.toLowerCase() }}</span
      >
      <small class="muted">{{
        pointed ? describe(pointed) : highest ? `Up to ${formatCount(highest)} a day` : ''
      }}</small>
    </figcaption>
    <div class="bars" @mouseleave="pointed = undefined">
      <div
        v-for="day in days"
        :key="day.day"
        class="bar"
        role="img"
        :aria-label="describe(day)"
        @mouseenter="pointed = day"
      >
        <span
          v-for="(count, at) in day.parts"
          :key="at"
          :class="`part-${at}`"
          :style="{ height: `${(100 * count) / (highest || 1)}%` }"
        />
      </div>
    </div>
    <div class="axis muted">
      <span>{{ dateOf(days[0]) }}</span>
      <span class="cluster"
        ><template v-for="(name, at) in legend" :key="name"><i :class="`part-${at}`" /> {{ name }}</template></span
      >
      <span>{{ dateOf(days.at(-1)) }}</span>
    </div>
  </figure>
</template>

<style scoped>
figure {
  gap: 0.5rem;
  padding: 1rem;
}

figcaption,
.axis {
  display: flex;
  flex-wrap: wrap;
  align-items: baseline;
  justify-content: space-between;
}

b {
  font-size: 1.375rem;
  font-weight: 600;
}

.axis {
  font-size: var(--tiny);
}

.bars {
  display: flex;
  gap: 0.6%;
  height: 8rem;
  border-bottom: 1px solid var(--line-strong);
}

.bar {
  display: flex;
  flex: 1;
  flex-direction: column-reverse;
  overflow: hidden;
}

.bar:hover {
  background: var(--hover);
}

i {
  width: 0.625rem;
  height: 0.625rem;
  border-radius: 0.1875rem;
}

.part-0 {
  background: var(--accent);
}

.part-1 {
  background: light-dark(#e0a020, var(--warning));
}
</style>
