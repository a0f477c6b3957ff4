import { Check, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { IconButton } from '../parts/icon-button.tsx';
import { strings } from '../strings.ts';

const COPIED_FOR_MS = 1500;

export function CodeView({ text }: { text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), COPIED_FOR_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  return (
    <div className="flex items-start gap-2 bg-side py-1.5 pr-1.5 pl-4">
      <pre className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap py-1.5 text-xs leading-relaxed">{text}</pre>
      {/* Browsers offer the clipboard only to localhost and HTTPS. */}
      {navigator.clipboard && (
        <IconButton
          icon={copied ? Check : Copy}
          label={copied ? strings.chat.copied : strings.chat.copy}
          onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
        />
      )}
    </div>
  );
}
