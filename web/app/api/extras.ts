/** Fields that a page does without, and says nothing of, while their service is down. */
const extras: readonly unknown[] = ["avatarUrl", "thumbnailUrl", "width", "height", "logoUrl", "takesUploads", "searchable"];

export function isAboutExtra({ path }: { path?: readonly unknown[] }): boolean {
  return extras.includes(path?.at(-1));
}
