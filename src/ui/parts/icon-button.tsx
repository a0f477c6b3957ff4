import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

type Props = ComponentProps<'button'> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, className = '', ...rest }: Props): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={`button button-quiet w-8 shrink-0 px-0 pointer-coarse:w-10 ${className}`}
      {...rest}
    >
      <Icon className="size-4" />
    </button>
  );
}
