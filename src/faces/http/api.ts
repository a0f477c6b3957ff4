import type { HttpBindings } from '@hono/node-server';
import type { OpenAPIHono } from '@hono/zod-openapi';
import type { App } from '../../app.ts';
import type { Conversations } from './conversations.ts';
import type { Sources } from './sources.ts';
import type { UploadFolder } from './upload-folder.ts';

export type Env = { Bindings: HttpBindings; Variables: { owner: string } };
export type Api = OpenAPIHono<Env>;

/** What the routes work with. */
export type Services = { app: App; conversations: Conversations; sources: Sources; uploads: UploadFolder };
