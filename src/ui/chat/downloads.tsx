import type { ReactNode } from 'react';
import type { TableFormat } from '../../client/transport.ts';
import type { Answer } from '../../protocol/answer.ts';
import { EXPORT_FORMATS } from '../../protocol/conversation.ts';
import { loadCharts } from '../artifacts/chart-view.tsx';
import { Alert } from '../parts/alert.tsx';
import { ProgressBar } from '../parts/progress-bar.tsx';
import { useAction } from '../parts/use-action.ts';
import { strings } from '../strings.ts';

const IMAGE_FORMATS = ['png', 'svg'] as const;
const NAME_LENGTH = 60;
/** The browser reads the file some time after the click. */
const KEEP_FILE_MS = 60_000;

type Props = { answer: Answer; question?: string; exportTable: (format: TableFormat) => Promise<Blob> };

function save(content: Blob, question: string | undefined, format: string): void {
  const words = question
    ?.toLowerCase()
    .slice(0, NAME_LENGTH)
    .match(/[\p{L}\p{N}]+/gu);
  const link = document.createElement('a');
  link.download = `${words?.join('-') ?? strings.chat.fileName}.${format}`;
  link.href = URL.createObjectURL(content);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_FILE_MS);
}

export function Downloads({ answer, question, exportTable }: Props): ReactNode {
  const action = useAction();
  const charts = answer.artifacts.filter((artifact) => artifact.kind === 'chart');

  function group<Format extends keyof typeof strings.chat.formats>(
    label: string,
    formats: readonly Format[],
    make: (format: Format) => Promise<Blob>,
  ): ReactNode {
    return (
      <fieldset key={label} aria-label={label} className="flex flex-wrap items-center gap-1.5">
        <span className="caption mr-1 max-sm:w-full">{label}</span>
        {formats.map((format) => (
          <button
            key={format}
            type="button"
            className="button button-outline"
            onClick={() => action.run(async () => save(await make(format), question, format))}
          >
            {strings.chat.formats[format]}
          </button>
        ))}
      </fieldset>
    );
  }

  return (
    <div className="space-y-3 bg-side px-4 py-3">
      <div className="flex flex-wrap gap-x-6 gap-y-2">
        {answer.artifacts.some(({ kind }) => kind === 'table') &&
          group(strings.chat.wholeTable, EXPORT_FORMATS, exportTable)}
        {charts.map(({ spec }, index) =>
          group(`${strings.chat.chart}${charts.length > 1 ? ` ${index + 1}` : ''}`, IMAGE_FORMATS, async (format) =>
            (await loadCharts()).chartImage(spec, format),
          ),
        )}
      </div>
      {action.busy && <ProgressBar progress={{ label: strings.chat.preparing }} />}
      {action.error && <Alert>{action.error}</Alert>}
    </div>
  );
}
