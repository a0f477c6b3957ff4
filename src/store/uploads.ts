import type { Upload } from '../protocol/conversation.ts';
import type { Connection } from './connection.ts';

/** The record of uploaded files; their bytes are in the home folder. */
export type Uploads = {
  add(owner: string, upload: Upload): void;
  get(owner: string, id: string): Upload | undefined;
  /** The ids of those added before an ISO time. */
  olderThan(owner: string, time: string): string[];
  /** False when there is no such upload, or a conversation still uses it. */
  removeIfUnused(owner: string, id: string): boolean;
};

export function uploads(db: Connection): Uploads {
  return {
    add(owner, { id, name, bytes }) {
      const sql = 'INSERT INTO uploads (id, owner, name, bytes, created_at) VALUES (?, ?, ?, ?, ?)';
      db.write(sql, id, owner, name, bytes, new Date().toISOString());
    },
    get: (owner, id) => db.read<Upload>('SELECT id, name, bytes FROM uploads WHERE owner = ? AND id = ?', owner, id)[0],
    olderThan: (owner, time) =>
      db.read<Upload>('SELECT id FROM uploads WHERE owner = ? AND created_at < ?', owner, time).map(({ id }) => id),
    removeIfUnused: (owner, id) =>
      db.write(
        `DELETE FROM uploads WHERE owner = ? AND id = ? AND NOT EXISTS (
           SELECT 1 FROM conversations, json_each(sources) source
           WHERE source.value ->> 'kind' = 'upload' AND source.value ->> 'id' = uploads.id)`,
        owner,
        id,
      ) > 0,
  };
}
