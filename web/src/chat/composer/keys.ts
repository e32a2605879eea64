/** A keyboard on a screen has no Shift+Enter, and should not spring up unasked. */
export const isTouch = (): boolean => matchMedia('(pointer: coarse)').matches

export function isSendKey(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !event.isComposing && !isTouch()
}
