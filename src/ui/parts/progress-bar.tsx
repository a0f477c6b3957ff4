import type { ReactNode } from 'react';
import type { Progress } from '../../protocol/event.ts';
import { strings } from '../strings.ts';

type Props = { progress: Progress; onCancel?: () => void };

/** Fades in after a moment, so that quick work never flashes it. */
export function ProgressBar({ progress: { label, done, total }, onCancel }: Props): ReactNode {
  const percent = total && done !== undefined ? Math.min(100, Math.floor((100 * done) / total)) : undefined;
  return (
    <div className="flex animate-appear items-center gap-4">
      <div className="min-w-0 flex-1">
        <div className="mb-1.5 flex justify-between gap-3 text-[13px] text-soft">
          <span className="truncate">{label}</span>
          {percent !== undefined && <span className="tabular-nums">{percent}%</span>}
        </div>
        <div
          role="progressbar"
          aria-label={label}
          aria-valuenow={percent}
          className="h-1 overflow-hidden rounded-full bg-wash"
        >
          <div
            className={`h-full rounded-full bg-accent ${percent === undefined ? 'motion-safe:animate-slide' : 'transition-[width]'}`}
            style={{ width: `${percent ?? 33}%` }}
          />
        </div>
      </div>
      {onCancel && (
        <button type="button" className="button button-outline" onClick={onCancel}>
          {strings.cancel}
        </button>
      )}
    </div>
  );
}
