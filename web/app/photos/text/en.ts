export const en = {
  photos: "Photos",
  describe: "Describe it (alt text)",
  descriptionOf: (n: number): string => `Description of photo ${String(n)}`,
  uploadOf: (n: number): string => `Upload of photo ${String(n)}`,
  cancelUpload: (n: number): string => `Cancel the upload of photo ${String(n)}`,
  retryUpload: (n: number): string => `Try photo ${String(n)} again`,
  removePhoto: (n: number): string => `Remove photo ${String(n)}`,
  uploading: (n: number): string => (n === 1 ? "Uploading a photo…" : `Uploading ${String(n)} photos…`),
  uploaded: "The photos are uploaded.",
  postWaits: "This will be sent as soon as its photos are uploaded.",
  interrupted: "The page was closed before this was uploaded. Remove it, and add it again.",
  erased: "This photo could not be loaded. One that is not posted is kept for only a day, so you may have to add it again.",

  avatar: "Avatar",
  avatarHint: "It is shown beside your name, cut to a circle.",
  logo: "Logo",
  logoHint: "It is shown in the header, and as the site’s icon in browsers. A square one fits best.",
  choose: "Choose an image",
  remove: "Remove",

  imageOf: (n: number, count: number): string => (count === 1 ? "Image" : `Image ${String(n)} of ${String(count)}`),
  enlarge: "Enlarge",
  openInTab: "Open in a new tab",

  wrongFormat: (format?: string): string => `${format ? `This is ${format}, which cannot be uploaded.` : "This is not an image."} Use JPEG, PNG, GIF or WebP.`,
  tooManyBytes: (megabytes: string): string => `Use a file of ${megabytes} MB or less.`,
  tooLargeForProxy: "This file is larger than the site takes. Use a smaller one.",
  tooManyPixels: "This image has too many pixels or frames. Use a smaller one.",
  damaged: "This image is damaged, and cannot be read.",
  allowanceUsed: "You have uploaded all that one member may in a day. Try again tomorrow.",
  takesNone: "This site takes no uploads.",
  storeFull: "The site has no room for more images. Tell its admin.",
};

export type PhotoMessages = typeof en;
