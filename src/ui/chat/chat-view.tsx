import { type ReactNode, useCallback, useEffect, useRef, useSyncExternalStore } from 'react';
import type { Chat } from '../../client/chat.ts';
import { isOpen } from '../../client/turns.ts';
import { problemLine } from '../../protocol/problem.ts';
import { Alert } from '../parts/alert.tsx';
import { strings } from '../strings.ts';
import { Composer } from './composer.tsx';
import { TurnView } from './turn-view.tsx';
import { useFollowNewest } from './use-follow-newest.ts';

type Props = {
  chat: Chat;
  /** Shown until the first question. */
  intro: (ask: (text: string) => void) => ReactNode;
  /** Shown above the question box. */
  status?: ReactNode;
  /** Buttons inside the question box. */
  tools?: ReactNode;
  /** Holds questions back, such as while the data is being replaced. */
  held?: boolean;
};

/** The whole chat. It knows nothing of the page around it, and fills the box that it is given. */
export function ChatView({ chat, intro, status, tools, held = false }: Props): ReactNode {
  const { id, turns, loading, problem } = useSyncExternalStore(chat.subscribe, chat.getState);
  const log = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const last = turns.at(-1);

  const focusBox = useCallback(() => {
    // On a touch screen, the keyboard would cover the answer.
    if (matchMedia('(pointer: fine)').matches) box.current?.focus();
  }, []);

  const ask = useCallback(
    (text: string) => {
      if (!held) void chat.ask(text);
      focusBox();
    },
    [chat, held, focusBox],
  );

  useEffect(() => {
    void chat.load();
    focusBox();
  }, [chat, focusBox]);

  useFollowNewest(log, turns.length);

  return (
    <div className="flex min-h-0 flex-1 flex-col text-[15px]">
      <section
        ref={log}
        aria-label={strings.chat.log}
        className="relative min-h-0 flex-1 overflow-y-auto px-4 [container-type:size] sm:px-6 sm:[scrollbar-gutter:stable_both-edges]"
      >
        <div role="log" className="mx-auto max-w-3xl">
          {problem && (
            <div className="pt-6">
              <Alert>{problemLine(problem)}</Alert>
            </div>
          )}
          {!problem && !loading && turns.length === 0 && intro(ask)}
          {turns.map((turn, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: turns are only ever appended
            <TurnView key={`${id}:${index}`} chat={chat} turn={turn} isLast={turn === last} onAsk={ask} />
          ))}
        </div>
      </section>
      <div className="shrink-0 overflow-hidden px-4 pt-1.5 pb-4 sm:px-6 sm:[scrollbar-gutter:stable_both-edges]">
        <div className="mx-auto max-w-3xl space-y-3">
          {status}
          <Composer
            ref={box}
            placeholder={last ? strings.chat.followUpPlaceholder : strings.chat.placeholder}
            state={isOpen(last) ? 'answering' : held || loading || problem ? 'held' : 'ready'}
            lastQuestion={last?.question}
            tools={tools}
            onAsk={ask}
            onStop={chat.stop}
          />
        </div>
      </div>
    </div>
  );
}
