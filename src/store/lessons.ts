import { randomUUID } from 'node:crypto';
import type { Lesson, StoredLesson } from '../protocol/lesson.ts';
import type { Connection } from './connection.ts';

export type Lessons = {
  /** The oldest first; about every source when none are named. */
  list(owner: string, sources?: string[]): StoredLesson[];
  /** Replaces a lesson about the same table and phrase, whatever its case. */
  add(owner: string, source: string, lesson: Lesson): StoredLesson;
  remove(owner: string, id: string): boolean;
};

export function lessons(db: Connection): Lessons {
  return {
    list: (owner, sources) =>
      db
        .read<{ id: string; source: string; body: string }>(
          `SELECT id, source, body FROM lessons
           WHERE owner = ?1 AND (?2 IS NULL OR source IN (SELECT value FROM json_each(?2))) ORDER BY position`,
          owner,
          sources ? JSON.stringify(sources) : null,
        )
        .map(({ id, source, body }) => ({ ...JSON.parse(body), id, source })),
    add(owner, source, lesson) {
      const id = randomUUID();
      const subject = JSON.stringify([lesson.table, lesson.phrase.toLowerCase()]);
      const sql = 'REPLACE INTO lessons (id, owner, source, subject, body, created_at) VALUES (?, ?, ?, ?, ?, ?)';
      db.write(sql, id, owner, source, subject, JSON.stringify(lesson), new Date().toISOString());
      return { ...lesson, id, source };
    },
    remove: (owner, id) => db.write('DELETE FROM lessons WHERE owner = ? AND id = ?', owner, id) > 0,
  };
}
