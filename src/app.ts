import { join } from 'node:path';
import { Conversation, type Services, type SessionOptions } from './agent/conversation.ts';
import type { Session } from './agent/session.ts';
import { ANALYSES } from './analyses/index.ts';
import type { Config } from './config/config.ts';
import { createDataLayer } from './data/data-layer.ts';
import { createPlanner, type Planner } from './language/planner.ts';
import type { Catalog } from './protocol/catalog.ts';
import { openStore, type Store } from './store/store.ts';
import { frameOf } from './tools/frame.ts';
import type { Registry } from './tools/invoke.ts';

export type App = {
  config: Config;
  store: Store;
  tools: Registry;
  /** The person who runs Askwell. */
  owner: string;
  session(options: SessionOptions): Session;
  close(): Promise<void>;
};

export type AppOptions = {
  /** Keeps conversations and lessons in memory only. */
  ephemeral?: boolean;
  /** An ISO date to take for today. */
  today?: string;
};

const OWNER = 'owner';

/** The one place where the parts are wired together. */
export function createApp(config: Config, { ephemeral, today }: AppOptions = {}): App {
  const data = createDataLayer({ home: config.home, cacheBytes: config.cacheBytes });
  const store = openStore(ephemeral ? ':memory:' : join(config.home, 'askwell.db'));
  const tools: Registry = new Map(ANALYSES.map((tool) => [tool.name, tool]));
  const planners = new WeakMap<Catalog, Planner>();
  const services: Services = {
    config,
    store,
    data,
    tools,
    calendar: () => ({ today: today ?? localDate(), fiscalYearStart: config.fiscalYearStart }),
    plannerFor(catalog) {
      const planner =
        planners.get(catalog) ?? createPlanner({ catalog, frames: ANALYSES.map(frameOf), joins: config.joins });
      planners.set(catalog, planner);
      return planner;
    },
  };
  return {
    config,
    store,
    tools,
    owner: OWNER,
    session: (options) => new Conversation(services, { ...options, owner: options.owner ?? OWNER }),
    async close() {
      await data.close();
      store.close();
    },
  };
}

function localDate(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
