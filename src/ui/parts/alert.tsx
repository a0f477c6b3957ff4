import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

export function Alert({ children, actions }: { children: ReactNode; actions?: ReactNode }): ReactNode {
  return (
    <div
      role="alert"
      className="flex flex-wrap items-start gap-x-2.5 gap-y-2 rounded-xl bg-danger-tint px-3.5 py-3 text-sm"
    >
      <CircleAlert className="mt-0.5 size-4 shrink-0 text-danger" />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
      {actions && <div className="flex w-full flex-wrap gap-2 pl-6.5">{actions}</div>}
    </div>
  );
}
