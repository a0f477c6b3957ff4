import { type ProblemData, toProblem } from '../protocol/problem.ts';
import type { TableFormat, Transport } from './transport.ts';
import { isOpen, reduceTurns, type Turn, type TurnAction, turnsOf } from './turns.ts';

export type ChatState = {
  /** Absent until the first question starts a conversation. */
  id?: string;
  turns: Turn[];
  loading: boolean;
  /** Why the stored conversation could not be read. */
  problem?: ProblemData;
};

const POLL_MS = 500;

/** One conversation's state and actions, free of any framework. */
export class Chat {
  private state: ChatState;
  private readonly listeners = new Set<() => void>();
  private starting: Promise<string> | undefined;

  constructor(
    private readonly transport: Transport,
    id?: string,
  ) {
    this.state = { id, turns: [], loading: id !== undefined };
  }

  readonly getState = (): ChatState => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Reads the stored log, and follows a turn that is still running for as long as anyone is watching. */
  async load(): Promise<void> {
    const { id } = this.state;
    if (!id) return;
    try {
      for (;;) {
        const { events, running } = await this.transport.conversation(id);
        if (this.state.loading || !running) this.set({ turns: turnsOf(events, running), loading: false });
        if (!isOpen(this.state.turns.at(-1))) return;
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        if (this.listeners.size === 0) return;
      }
    } catch (error) {
      const problem = toProblem(error).toJSON();
      if (this.state.loading) this.set({ loading: false, problem });
      else this.dispatch({ type: 'interrupted', problem });
    }
  }

  /** Does nothing while another question is being answered. */
  readonly ask = async (text: string): Promise<void> => {
    if (this.state.loading || isOpen(this.state.turns.at(-1))) return;
    this.dispatch({ type: 'sending', text });
    await this.reporting(async () => this.transport.ask(await this.started(), text, (event) => this.dispatch(event)));
  };

  readonly stop = (): Promise<void> => this.reporting(async () => this.transport.stop(await this.started()));

  readonly exportTable = async (answerId: string, format: TableFormat): Promise<Blob> =>
    this.transport.exportTable(await this.started(), answerId, format);

  /** The conversation's id, starting one about the server's sources if there is none yet. */
  async started(): Promise<string> {
    if (this.state.id) return this.state.id;
    this.starting ??= this.transport
      .start()
      .then(({ id }) => {
        this.set({ id });
        return id;
      })
      .finally(() => {
        this.starting = undefined;
      });
    return this.starting;
  }

  private async reporting(work: () => Promise<void>): Promise<void> {
    await work().catch((error) => this.dispatch({ type: 'interrupted', problem: toProblem(error).toJSON() }));
  }

  private dispatch(action: TurnAction): void {
    this.set({ turns: reduceTurns(this.state.turns, action) });
  }

  private set(change: Partial<ChatState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }
}
