import { existsSync, readdirSync } from 'node:fs';
import { basename, join, parse, resolve } from 'node:path';
import type { Session } from '../../agent/session.ts';
import type { App } from '../../app.ts';
import { packageRoot } from '../../config/package-root.ts';
import type { Work } from '../../data/workspace.ts';
import type { Catalog } from '../../protocol/catalog.ts';
import type { SourceRef } from '../../protocol/conversation.ts';
import type { SourceSpec } from '../../protocol/load-options.ts';
import { Problem, toProblem } from '../../protocol/problem.ts';
import type { SourcesView } from '../../protocol/sources-view.ts';
import type { UploadFolder } from './upload-folder.ts';

export type ViewOptions = Work & { signal: AbortSignal; suggest: boolean };

const VALUES_SHOWN = 20;

/** Files that begin with the same word are one sample, named after the first of them. */
function findSamples(): Map<string, string[]> {
  const folder = join(packageRoot, 'samples');
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.csv')) : [];
  const topicOf = (file: string): string | undefined => file.split('_')[0];
  const samples = new Map<string, string[]>();
  for (const file of files.sort()) {
    const related = files.filter((other) => topicOf(other) === topicOf(file));
    if (related[0] === file)
      samples.set(
        parse(file).name,
        related.map((name) => join(folder, name)),
      );
  }
  return samples;
}

/** A stored path must mean the same file whichever folder the next server starts in. */
export function anchored(ref: SourceRef): SourceRef {
  return ref.kind === 'location' && !/^~|:\/\//.test(ref.location) ? { ...ref, location: resolve(ref.location) } : ref;
}

/** Turns what a conversation stores about its sources into files, and describes them. */
export class Sources {
  readonly samples = findSamples();
  /** For a conversation that names none: those given at start, else the config's, else the samples. */
  readonly defaults: SourceRef[];

  constructor(
    private readonly app: App,
    private readonly uploads: UploadFolder,
    given: SourceSpec[],
  ) {
    const specs = given.length ? given : app.config.sources;
    this.defaults = specs.length
      ? specs.map(({ location, options }) => anchored({ kind: 'location', location, options }))
      : [...this.samples.keys()].map((name) => ({ kind: 'sample', name }));
  }

  /** Throws for an upload or a sample that the owner does not have. */
  specsOf(owner: string, ref: SourceRef): SourceSpec[] {
    if (ref.kind === 'location') return [{ location: ref.location, options: ref.options }];
    if (ref.kind === 'upload') return [{ location: this.uploads.pathOf(owner, ref.id) }];
    const files = this.samples.get(ref.name);
    if (files) return files.map((location) => ({ location }));
    const candidates = [...this.samples.keys()];
    throw new Problem({ code: 'unknown_sample', message: `There is no sample "${ref.name}".`, candidates });
  }

  nameOf(owner: string, ref: SourceRef): string {
    if (ref.kind === 'sample') return ref.name;
    return basename(ref.kind === 'upload' ? this.uploads.pathOf(owner, ref.id) : ref.location);
  }

  /** A file that cannot be read is part of the view, since a load option may be its cure. */
  async view(
    owner: string,
    refs: SourceRef[],
    session: Session,
    { suggest, ...work }: ViewOptions,
  ): Promise<SourcesView> {
    const sources = refs.map((ref) => ({
      ref,
      name: this.nameOf(owner, ref),
      locations: this.specsOf(owner, ref).map(({ location }) => location),
    }));
    const filesAt = (paths: string[]): SourcesView['files'] =>
      [...new Set(paths)].map((source) => ({
        source,
        name: basename(source),
        options: this.app.store.loadOptions.get(owner, source) ?? {},
      }));
    try {
      const workspace = await session.workspace(work);
      const suggestions = suggest ? await session.suggestions() : [];
      const { catalog } = workspace;
      const files = filesAt(catalog.tables.filter(({ unionOf }) => !unionOf).map(({ source }) => source));
      return { sources, files, catalog: withFewValues(catalog), suggestions };
    } catch (error) {
      const files = filesAt(sources.flatMap(({ locations }) => locations));
      const problem = toProblem(error).toJSON();
      return { sources, files, catalog: { tables: [], relationships: [] }, suggestions: [], problem };
    }
  }
}

function withFewValues(catalog: Catalog): Catalog {
  const tables = catalog.tables.map((table) => ({
    ...table,
    columns: table.columns.map((column) => ({
      ...column,
      stats: { ...column.stats, values: column.stats.values.slice(0, VALUES_SHOWN) },
    })),
  }));
  return { ...catalog, tables };
}
