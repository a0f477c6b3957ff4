import { ArrowUp, Square } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, type Ref, useState } from 'react';
import { loadCharts } from '../artifacts/chart-view.tsx';
import { strings } from '../strings.ts';

type Props = {
  ref: Ref<HTMLTextAreaElement>;
  placeholder: string;
  /** Typing goes on while an answer is on its way or asking is held; only sending waits. */
  state: 'ready' | 'answering' | 'held';
  /** What the up arrow brings back. */
  lastQuestion?: string;
  tools?: ReactNode;
  onAsk: (text: string) => void;
  onStop: () => void;
};

export const QUESTION_BOX_ID = 'askwell-question';

export function Composer({ ref, placeholder, state, lastQuestion, tools, onAsk, onStop }: Props): ReactNode {
  const [text, setText] = useState('');
  const canAsk = state === 'ready' && text.trim() !== '';

  function submit(event: { preventDefault(): void }): void {
    event.preventDefault();
    if (!canAsk) return;
    onAsk(text.trim());
    setText('');
  }

  function onKeyDown(event: KeyboardEvent): void {
    // An input method takes Enter to confirm a word. Safari reports that only by this key code.
    if (event.nativeEvent.isComposing || event.keyCode === 229) return;
    if (event.key === 'Enter' && !event.shiftKey) submit(event);
    if (event.key === 'Escape' && state === 'answering') onStop();
    if (event.key === 'ArrowUp' && text === '' && lastQuestion) {
      event.preventDefault();
      setText(lastQuestion);
    }
  }

  function onChange(value: string): void {
    // Fetched while the question is being typed; a failure shows when a chart is due.
    if (text === '') loadCharts().catch(() => undefined);
    setText(value);
  }

  const isStop = state === 'answering';
  const label = isStop ? strings.chat.stop : strings.chat.send;
  return (
    <form
      onSubmit={submit}
      className="flex items-end gap-1 rounded-2xl border border-edge bg-card p-2 shadow-sm transition-shadow has-[textarea:focus]:border-accent has-[textarea:focus]:ring-3 has-[textarea:focus]:ring-tint"
    >
      {tools}
      <textarea
        ref={ref}
        id={QUESTION_BOX_ID}
        rows={1}
        value={text}
        aria-label={strings.chat.question}
        placeholder={placeholder}
        enterKeyHint="send"
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
        className="field-sizing-content max-h-44 min-w-0 flex-1 resize-none self-center px-1.5 py-1 outline-none placeholder:text-soft sm:text-[15px]"
      />
      <button
        type="button"
        aria-label={label}
        title={label}
        disabled={!isStop && !canAsk}
        onClick={isStop ? onStop : submit}
        className="button button-solid w-8 shrink-0 px-0 pointer-coarse:w-10"
      >
        {isStop ? <Square className="size-3 fill-current" /> : <ArrowUp className="size-4" />}
      </button>
    </form>
  );
}
