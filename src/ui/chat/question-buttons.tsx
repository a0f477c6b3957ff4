import type { ReactNode } from 'react';

type Props = { questions: string[]; label: string; strong?: boolean; onAsk: (text: string) => void };

export function QuestionButtons({ questions, label, strong, onAsk }: Props): ReactNode {
  if (questions.length === 0) return null;
  const look = strong
    ? 'border-accent/40 bg-tint font-medium text-accent hover:border-accent'
    : 'hover:border-edge hover:bg-wash';
  return (
    <ul aria-label={label} className="flex flex-wrap gap-2">
      {[...new Set(questions)].map((question) => (
        <li key={question} className="min-w-0">
          <button
            type="button"
            onClick={() => onAsk(question)}
            className={`wrap-anywhere rounded-2xl border px-3 py-1.5 text-left text-[13px] transition-colors pointer-coarse:py-2 ${look}`}
          >
            {question}
          </button>
        </li>
      ))}
    </ul>
  );
}
