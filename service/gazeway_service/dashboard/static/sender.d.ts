// Stands in for sender.js, which the checks leave out.

export const localVideos: Map<string, string>;
