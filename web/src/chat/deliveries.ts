import type { DeliveryState, RecipientState } from '@/api/types'

/** The least advanced first. */
const WORDING: Record<DeliveryState, string> = {
  unconfirmed: 'Not confirmed by',
  waiting: 'Waiting for',
  handed_over: 'Handed over to',
  acknowledged: 'Acknowledged by',
}

const NAMED = 3

export interface DeliveryGroup {
  state: DeliveryState
  text: string
  recipients: string[]
}

/** One phrase for each state that some recipient is in. */
export function groupDeliveries(deliveries: RecipientState[]): DeliveryGroup[] {
  return (Object.keys(WORDING) as DeliveryState[]).flatMap((state) => {
    const recipients = deliveries.filter((delivery) => delivery.state === state).map(({ recipient }) => recipient)
    const who = recipients.length > NAMED ? `${recipients.length} recipients` : recipients.join(', ')
    return recipients.length ? [{ state, text: `${WORDING[state]} ${who}`, recipients }] : []
  })
}
