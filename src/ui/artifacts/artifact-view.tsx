import { FileDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Artifact, Cell, ResultColumn } from '../../protocol/answer.ts';
import { formatCell } from '../../protocol/format-cell.ts';
import { LANGUAGE } from '../strings.ts';
import { ChartView } from './chart-view.tsx';
import { CodeView } from './code-view.tsx';
import { isNumeric } from './sort-rows.ts';
import { TableView } from './table-view.tsx';

const MOST_FIGURES = 4;

export function ArtifactView({ artifact, besideChart }: { artifact: Artifact; besideChart: boolean }): ReactNode {
  switch (artifact.kind) {
    case 'chart':
      return <ChartView chart={artifact} />;
    case 'table': {
      const { columns, rows, truncated } = artifact;
      const isFigures = rows.length === 1 && !truncated && columns.length <= MOST_FIGURES && columns.every(isNumeric);
      return isFigures ? (
        <Figures columns={columns} cells={rows[0] ?? []} />
      ) : (
        <TableView table={artifact} compact={besideChart} />
      );
    }
    case 'metrics': {
      const columns = Object.keys(artifact.values).map((name): ResultColumn => ({ name, type: 'decimal' }));
      return <Figures columns={columns} cells={Object.values(artifact.values)} />;
    }
    case 'code':
      return <CodeView text={artifact.text} />;
    case 'file':
      return (
        <a
          href={artifact.url}
          download={artifact.name}
          className="flex items-center gap-2 px-4 py-3 text-accent text-sm"
        >
          <FileDown className="size-4" />
          {artifact.name}
        </a>
      );
  }
}

function Figures({ columns, cells }: { columns: ResultColumn[]; cells: Cell[] }): ReactNode {
  return (
    <dl className="flex flex-wrap gap-x-10 gap-y-3 px-4 py-3.5">
      {columns.map((column, index) => (
        <div key={column.name} className="wrap-anywhere min-w-0">
          <dt className="caption">{column.name}</dt>
          <dd title={String(cells[index] ?? '')} className="mt-0.5 font-semibold text-2xl tracking-tight">
            {formatCell(cells[index] ?? null, column, LANGUAGE) || '—'}
          </dd>
        </div>
      ))}
    </dl>
  );
}
