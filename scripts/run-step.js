import { spawnSync } from 'node:child_process';

/**
 * Runs a Node script, and ends this process if it fails. All output goes to stderr: stdout is for the command after.
 * @param {string} title
 * @param {string[]} args
 */
export function runStep(title, args) {
  console.error(`${title}…`);
  const { status } = spawnSync(process.execPath, args, { stdio: ['ignore', process.stderr, 'inherit'] });
  if (status === 0) return;
  console.error(`${title} failed; the cause is above.`);
  process.exit(status ?? 1);
}
