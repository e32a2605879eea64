export type PreviewKind = 'image' | 'video' | 'audio' | 'text'

const MIB = 1024 ** 2

/** How a file can be shown. Never as SVG or HTML: opened in a tab of its own, it would be a page of this origin. */
export function previewKind(type: string, size: number): PreviewKind | undefined {
  if (/^image\/(png|jpeg|gif|webp|avif)$/.test(type)) return size <= 10 * MIB ? 'image' : undefined
  if (/^video\/(mp4|webm)$/.test(type)) return 'video'
  if (/^audio\/(mpeg|mp4|ogg|wav|webm|flac)$/.test(type)) return 'audio'
  return /^(text\/|application\/json)/.test(type) && size <= MIB / 4 ? 'text' : undefined
}
