import { forkEngineEarly } from '../../data/engine/fork-engine.ts';
import { toProblem } from '../../protocol/problem.ts';
import { EXIT } from './exit-status.ts';
import { reportProblem } from './print/report-problem.ts';

// Nearly every command needs the engine, which takes as long to start as everything else together.
forkEngineEarly();

const stop = new AbortController();
let stopStatus: number | undefined;

function stopWith(status: number): void {
  stopStatus ??= status;
  stop.abort();
}

for (const [signal, status] of [
  ['SIGINT', EXIT.interrupted],
  ['SIGTERM', EXIT.terminated],
] as const) {
  // `npm start` passes Ctrl+C on, so the same press may arrive twice: every one only asks for a clean stop.
  process.on(signal, () => {
    stopWith(status);
    setTimeout(() => process.exit(status), 5000).unref();
  });
}

// A reader that has seen enough, such as `head`, is no fault. A full disk is.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  const closed = error.code === 'EPIPE';
  if (!closed && !stop.signal.aborted) console.error(`The output could not be written: ${error.message}.`);
  stopWith(closed ? EXIT.answered : EXIT.failed);
});
// With stderr closed there is nowhere left to complain, and no reason to stop.
process.stderr.on('error', () => undefined);

process.on('uncaughtException', (error) => {
  reportProblem(toProblem(error), { verbose: process.argv.includes('--verbose') });
  process.exit(EXIT.failed);
});

void import('./program.ts').then(async ({ runProgram }) => {
  const status = await runProgram(process.argv.slice(2), stop.signal);
  // Writes to a pipe are asynchronous, and exiting would cut them short.
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit(stopStatus === EXIT.failed ? stopStatus : (status ?? stopStatus));
});
