import type { components } from './schema'

export type Schemas = components['schemas']

export type Attachment = Schemas['File']
export type DeliveryState = Schemas['DeliveryState']
export type HubEvent = Schemas['Event']
export type IssuedMind = Schemas['IssuedMind']
export type Liveness = Schemas['Liveness']
export type Message = Schemas['Message']
export type Problem = Schemas['Problem']
export type RecipientState = Schemas['RecipientState']
export type Role = Schemas['Role']
export type ThreadSummary = Schemas['ThreadSummary']
