import { Code, Download, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { TableFormat } from '../../client/transport.ts';
import type { Answer } from '../../protocol/answer.ts';
import { ArtifactView } from '../artifacts/artifact-view.tsx';
import { CodeView } from '../artifacts/code-view.tsx';
import { Alert } from '../parts/alert.tsx';
import { Notes } from '../parts/notes.tsx';
import { strings } from '../strings.ts';
import { Downloads } from './downloads.tsx';
import { Markdown } from './markdown.tsx';

type Props = {
  answer: Answer;
  question?: string;
  followUp?: boolean;
  exportTable: (format: TableFormat) => Promise<Blob>;
};

const NOTES_SHOWN = 3;

type Panel = 'sql' | 'download';

export function AnswerView(props: Props): ReactNode {
  const { answer, followUp } = props;
  const sentence = <Markdown text={answer.text} />;
  return (
    <>
      <div>
        {answer.status === 'failed' ? <Alert>{sentence}</Alert> : sentence}
        {answer.reading && (
          <p className="wrap-anywhere mt-1.5 text-[13px] text-soft">
            <span className="font-medium">{followUp ? strings.chat.followUpReading : strings.chat.reading}:</span>{' '}
            {answer.reading}
          </p>
        )}
        <div className="mt-1.5 empty:hidden">
          <Notes notes={answer.notes} label={strings.chat.notes} count={NOTES_SHOWN} />
        </div>
      </div>
      {(answer.artifacts.length > 0 || answer.sql) && <ResultCard {...props} />}
    </>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

function ResultCard({ answer, question, exportTable }: Props): ReactNode {
  const [panel, setPanel] = useState<Panel>();
  const charts = answer.artifacts.filter(({ kind }) => kind === 'chart');
  const rest = answer.artifacts.filter(
    (artifact) => artifact.kind !== 'chart' && !(artifact.kind === 'table' && artifact.rows.length === 0),
  );
  const canSave = charts.length > 0 || rest.some(({ kind }) => kind === 'table');

  const toggle = (name: Panel, Icon: LucideIcon): ReactNode => (
    <button
      type="button"
      aria-expanded={panel === name}
      onClick={() => setPanel(panel === name ? undefined : name)}
      className="button button-quiet aria-expanded:bg-wash"
    >
      <Icon className="size-3.5" />
      {strings.chat[name]}
    </button>
  );

  return (
    // A screen reader announces the sentence when it arrives, and leaves the table to be explored.
    <div aria-live="off" className="divide-y overflow-hidden rounded-xl border bg-card">
      {[...charts, ...rest].map((artifact) => (
        <ArtifactView key={answer.artifacts.indexOf(artifact)} artifact={artifact} besideChart={charts.length > 0} />
      ))}
      <div className="flex items-center gap-1 px-1.5 py-1">
        {answer.sql && toggle('sql', Code)}
        {canSave && toggle('download', Download)}
        <span className="ml-auto px-2.5 text-soft text-xs tabular-nums">{strings.chat.took(answer.ms)}</span>
      </div>
      {panel && (
        <div key={panel} ref={reveal} className="scroll-mb-24">
          {panel === 'sql' ? (
            <CodeView text={answer.sql ?? ''} />
          ) : (
            <Downloads answer={answer} question={question} exportTable={exportTable} />
          )}
        </div>
      )}
    </div>
  );
}
