import { randomUUID } from 'node:crypto';
import type { Config } from '../config/config.ts';
import type { Work } from '../data/workspace.ts';
import type { Answer } from '../protocol/answer.ts';
import type { EventBody } from '../protocol/event.ts';
import { escapeMarkdown } from '../protocol/markdown.ts';
import { problemLine, toProblem } from '../protocol/problem.ts';
import type { ToolResult } from '../tools/define-tool.ts';
import type { TurnOptions } from './session.ts';

export type Outcome = { result: ToolResult; followUp?: boolean; completes?: string };

/** One question or tool call: its events, its clock, and the promise that it ends in an Answer. */
export class Turn {
  readonly work: Work;
  readonly maxRows: number;
  lastEventId: string | null;
  private readonly conversationId: string;
  private readonly options: TurnOptions;
  private readonly verbose: boolean;
  private startAside?: () => void;
  private readonly started = performance.now();

  constructor(conversationId: string, lastEventId: string | null, options: TurnOptions, config: Config) {
    this.conversationId = conversationId;
    this.lastEventId = lastEventId;
    this.options = options;
    this.verbose = config.verbose;
    this.maxRows = options.maxRows ?? config.maxRows;
    this.work = {
      signal: options.signal,
      onProgress: (progress) => this.emit({ type: 'progress', ...progress }),
      onWait: () => {
        this.startAside?.();
        options.onWait?.();
      },
    };
  }

  /** Does `aside` while `main` waits for its first query, or else after it. */
  overlap<Main, Aside>(main: () => Promise<Main>, aside: () => Aside): Promise<[Main, Aside]> {
    const waiting = new Promise<void>((start) => {
      this.startAside = start;
    });
    return Promise.all([main().finally(this.startAside), waiting.then(aside)]);
  }

  emit(body: EventBody): void {
    const id = randomUUID();
    this.options.onEvent?.({
      ...body,
      id,
      parentId: this.lastEventId,
      conversationId: this.conversationId,
      at: new Date().toISOString(),
    });
    // Progress is never stored, so nothing may hang from it.
    if (body.type !== 'progress') this.lastEventId = id;
  }

  async conclude(by: Answer['by'], act: (turn: Turn) => Promise<Outcome>): Promise<Answer> {
    let outcome: Outcome;
    try {
      outcome = await act(this);
    } catch (error) {
      if (this.verbose) console.error(error);
      const text = this.options.signal?.aborted ? 'Stopped.' : escapeMarkdown(problemLine(toProblem(error)));
      outcome = { result: { status: 'failed', text } };
    }
    const { status = 'answered', text, reading, sql, artifacts = [], notes = [], suggestions = [] } = outcome.result;
    const answer: Answer = {
      status,
      text,
      by,
      reading,
      sql,
      artifacts,
      notes,
      suggestions,
      ms: Math.round(performance.now() - this.started),
    };
    this.emit({ type: 'answer', answer, followUp: outcome.followUp, completes: outcome.completes });
    return answer;
  }
}
