import { Info } from 'lucide-react';
import type { ReactNode } from 'react';

export function Notes({ notes, label }: { notes: string[]; label: string }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <ul aria-label={label} className="space-y-1.5 text-[13px] text-soft">
      {[...new Set(notes)].map((note) => (
        <li key={note} className="flex gap-2">
          <Info className="mt-[3px] size-3.5 shrink-0" />
          <span className="wrap-anywhere min-w-0">{note}</span>
        </li>
      ))}
    </ul>
  );
}
