// The same work in the Python that a user would write. In place of a text, each gives what Askwell's must say.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../timing.ts';
import { type Client, pythonProgram, rowsIn } from './clients.ts';

const SCRIPT = 'bench/peers/interfaces_peer.py';

function peer(send: (request: object) => Promise<string>, close: Client['close']): Client {
  const out = join(scratchFolder(), 'out.csv');
  let data = '';
  return {
    async open(path) {
      data = path;
    },
    ask: (question) => send({ question, path: data }),
    take: (question) => send({ question, path: data, out }).then(() => rowsIn(readFileSync(out))),
    close,
  };
}

/** A whole process for each question, as the command line is. */
export async function script(interpreter: string): Promise<Client> {
  const run = (request: object): Promise<string> => {
    const { send, close } = pythonProgram<string>(interpreter, SCRIPT);
    return send(request).finally(close);
  };
  return peer(run, async () => {});
}

/** Already running, with its `imports` done and the table in memory until the file changes. */
export async function notebook(interpreter: string, imports: string[]): Promise<Client> {
  const { send, close } = pythonProgram<string>(interpreter, SCRIPT);
  await send({ imports });
  return peer(send, close);
}
