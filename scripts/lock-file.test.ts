import { expect, test } from 'vitest';
import lock from '../package-lock.json';

test('the lock file names no registry, so it installs from whichever the user has', () => {
  expect(Object.keys(lock.packages).filter((name) => lock.packages[name].resolved)).toEqual([]);
});
