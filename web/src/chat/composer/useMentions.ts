import { useEventListener } from '@vueuse/core'
import { reactive, type Ref, ref, shallowRef } from 'vue'
import { complete, type Completion } from './mentions'

/** Offers `names` while an `@` is being typed in `field`. */
export function useMentions(field: Readonly<Ref<HTMLTextAreaElement | null>>, names: () => string[]) {
  const offer = shallowRef<Completion>()
  const active = ref(0)

  useEventListener(field, ['input', 'click'], () => {
    offer.value = complete(field.value?.value.slice(0, field.value.selectionStart) ?? '', names())
    active.value = 0
  })
  useEventListener(field, 'blur', () => (offer.value = undefined))

  function accept(index: number): void {
    if (!offer.value || !field.value) return
    field.value.setRangeText(`${offer.value.names[index]} `, offer.value.start, field.value.selectionStart, 'end')
    field.value.dispatchEvent(new Event('input'))
  }

  /** Whether the key was meant for the list. */
  function takes({ key, isComposing }: KeyboardEvent): boolean {
    const count = offer.value?.names.length
    if (!count || isComposing) return false
    if (key === 'ArrowDown') active.value = (active.value + 1) % count
    else if (key === 'ArrowUp') active.value = (active.value + count - 1) % count
    else if (key === 'Enter' || key === 'Tab') accept(active.value)
    else if (['Escape', 'ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(key)) offer.value = undefined
    else return false
    return true
  }

  return reactive({ offer, active, accept, takes })
}
