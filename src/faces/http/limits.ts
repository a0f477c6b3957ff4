export const MAX_JSON_BYTES = 1_000_000;
export const MAX_UPLOAD_BYTES = 10e9;
export const MAX_SOURCES = 100;
/** Turns that may wait their go in one conversation. */
export const MAX_QUEUED_TURNS = 100;
