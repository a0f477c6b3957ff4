import { createParser } from 'eventsource-parser';
import type {
  Conversation,
  ConversationLog,
  ConversationSummary,
  EXPORT_FORMATS,
  SourceRef,
} from '../protocol/conversation.ts';
import type { Event, Progress } from '../protocol/event.ts';
import type { StoredLesson } from '../protocol/lesson.ts';
import type { LoadOptions } from '../protocol/load-options.ts';
import { Problem, type ProblemData } from '../protocol/problem.ts';
import type { ServerInfo, SourcesView } from '../protocol/sources-view.ts';

export type TableFormat = (typeof EXPORT_FORMATS)[number];

type SourcesRequest = { suggest: boolean; signal: AbortSignal; onProgress: (progress: Progress) => void };
type Request = { method?: string; body?: unknown; signal?: AbortSignal };

export function unreachable(): Problem {
  return new Problem({
    code: 'unreachable',
    message: 'Askwell is not answering.',
    hint: 'Check that it is still running.',
  });
}

/** A proxy in between may answer in a shape of its own. */
export function refusal(status: number, body: unknown): Problem {
  const isProblem = typeof (body as ProblemData | null)?.code === 'string';
  return new Problem(
    isProblem ? (body as ProblemData) : { code: 'http', message: `The server answered with status ${status}.` },
  );
}

const session = (id: string): string => `sessions/${encodeURIComponent(id)}`;

/** The HTTP API as methods. Each one throws a Problem. Without a token, the browser's cookie signs the calls. */
export class Transport {
  readonly headers: Record<string, string>;

  constructor(
    private readonly baseUrl: string,
    token?: string,
  ) {
    this.headers = token ? { Authorization: `Bearer ${token}` } : {};
  }

  url(path: string): string {
    return new URL(`api/v1/${path}`, this.baseUrl).href;
  }

  server(): Promise<ServerInfo> {
    return this.json('server');
  }

  conversations(limit: number): Promise<ConversationSummary[]> {
    return this.json(`sessions?limit=${limit}`);
  }

  conversation(id: string): Promise<ConversationLog> {
    return this.json(session(id));
  }

  /** About the server's own sources, unless others are named. */
  start(sources?: SourceRef[]): Promise<Conversation> {
    return this.json('sessions', { method: 'POST', body: { sources } });
  }

  setSources(id: string, sources: SourceRef[]): Promise<Conversation> {
    return this.json(session(id), { method: 'PATCH', body: { sources } });
  }

  async remove(id: string): Promise<void> {
    await this.send(session(id), { method: 'DELETE' });
  }

  async stop(id: string): Promise<void> {
    await this.send(`${session(id)}/stop`, { method: 'POST' });
  }

  async ask(id: string, text: string, onEvent: (event: Event) => void): Promise<void> {
    const body = { text, session_id: id, must_exist: true };
    onEvent(await this.stream<Event, Event>('chat/stream', { method: 'POST', body }, 'answer', onEvent));
  }

  /** Aborting cancels the load. */
  sources(id: string | undefined, { suggest, signal, onProgress }: SourcesRequest): Promise<SourcesView> {
    const query = new URLSearchParams({ suggest: String(suggest), ...(id && { session_id: id }) });
    return this.stream(`sources/stream?${query}`, { signal }, 'sources', onProgress);
  }

  async setLoadOptions(source: string, options: LoadOptions): Promise<void> {
    await this.send('load-options', { method: 'PUT', body: { source, options } });
  }

  lessons(): Promise<StoredLesson[]> {
    return this.json('lessons');
  }

  async forget(lessonId: string): Promise<void> {
    await this.send(`lessons/${encodeURIComponent(lessonId)}`, { method: 'DELETE' });
  }

  async discardUpload(uploadId: string): Promise<void> {
    await this.send(`uploads/${encodeURIComponent(uploadId)}`, { method: 'DELETE' });
  }

  async exportTable(id: string, answerId: string, format: TableFormat): Promise<Blob> {
    return (await this.send(`${session(id)}/answers/${encodeURIComponent(answerId)}/export?format=${format}`)).blob();
  }

  private async send(path: string, { method, body, signal }: Request = {}): Promise<Response> {
    const headers = body ? { ...this.headers, 'Content-Type': 'application/json' } : this.headers;
    const response = await fetch(this.url(path), { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
      throw unreachable();
    });
    if (response.ok) return response;
    throw refusal(response.status, await response.json().catch(() => null));
  }

  private async json<Result>(path: string, request?: Request): Promise<Result> {
    return (await this.send(path, request)).json();
  }

  /** Passes on each server-sent event before the one named `last`, and gives that one. */
  private async stream<Step, Last>(
    path: string,
    request: Request,
    last: string,
    onStep: (step: Step) => void,
  ): Promise<Last> {
    const { body } = await this.send(path, request);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let result: Last | undefined;
    const parser = createParser({
      onEvent({ event, data }) {
        if (event === 'error') throw new Problem(JSON.parse(data));
        if (event === last) result = JSON.parse(data);
        else onStep(JSON.parse(data));
      },
    });
    for (;;) {
      const chunk = await reader?.read().catch(() => undefined);
      if (!chunk || chunk.done) break;
      parser.feed(chunk.value);
    }
    if (result === undefined) throw unreachable();
    return result;
  }
}
