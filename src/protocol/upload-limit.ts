import { Problem } from './problem.ts';

/** Said by the server, and by the browser before it sends anything. */
export function uploadTooLarge(maxBytes: number): Problem {
  return new Problem({
    code: 'upload_too_large',
    message: `The file is larger than the upload limit of ${maxBytes / 1e9} GB.`,
    hint: 'Start Askwell with its path instead, which has no limit: askwell FILE.',
  });
}
