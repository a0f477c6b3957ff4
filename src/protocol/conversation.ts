import type { SourceSpec } from './load-options.ts';

/** Uploads and samples go by name, so a conversation still opens after the home folder or the package has moved. */
export type SourceRef =
  { kind: 'upload'; id: string } | { kind: 'sample'; name: string } | ({ kind: 'location' } & SourceSpec);

export type Conversation = {
  id: string;
  /** Its first question; null until one is asked. */
  title: string | null;
  sources: SourceRef[];
  createdAt: string;
  updatedAt: string;
};

export type Upload = { id: string; name: string; bytes: number };
