import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { Few } from './few.tsx';

type Props = { notes: string[]; label: string; count?: number };

export function Notes({ notes, label, count = 8 }: Props): ReactNode {
  if (notes.length === 0) return null;
  return (
    <Few items={[...new Set(notes)]} count={count}>
      {(shown) => (
        <ul aria-label={label} className="space-y-1 text-[13px] text-soft">
          {shown.map((note) => (
            <li key={note} className="flex gap-1.5">
              <Info className="mt-[3px] size-3.5 shrink-0" />
              <span className="wrap-anywhere min-w-0">{note}</span>
            </li>
          ))}
        </ul>
      )}
    </Few>
  );
}
