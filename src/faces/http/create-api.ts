import { OpenAPIHono } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { cors } from 'hono/cors';
import { secureHeaders } from 'hono/secure-headers';
import { MAX_DOCUMENT_BYTES } from '../../knowledge/read/read-document.ts';
import { Problem } from '../../protocol/problem.ts';
import type { OfferOptions } from '../mcp/offer.ts';
import { authenticate, checkHost, checkOrigin, signIn } from './access.ts';
import type { Api, Env, Services } from './api.ts';
import { bodyTooLarge, errorResponse, invalidRequest } from './errors.ts';
import { needs } from './identity.ts';
import { MAX_JSON_BYTES } from './limits.ts';
import { logRequests } from './log-requests.ts';
import { KNOWLEDGE_PATH, UPLOAD_PATH } from './paths.ts';
import { addAgentRoutes } from './routes/agent.ts';
import { addChatRoutes } from './routes/chat.ts';
import { addConnectionRoutes } from './routes/connections.ts';
import { addDocsRoutes } from './routes/docs.ts';
import { addFileRoutes } from './routes/files.ts';
import { addHealthRoute } from './routes/health.ts';
import { addKnowledgeRoutes } from './routes/knowledge.ts';
import { addLessonRoutes } from './routes/lessons.ts';
import { addMcpRoutes } from './routes/mcp.ts';
import { addModelRoutes } from './routes/models.ts';
import { addNotebookRoutes } from './routes/notebook.ts';
import { addReportRoutes } from './routes/reports.ts';
import { addServerRoutes } from './routes/server.ts';
import { addSessionRoutes } from './routes/sessions.ts';
import { addSocketRoute } from './routes/socket.ts';
import { addSourceRoutes } from './routes/sources.ts';
import { addWebAppFiles, addWidgetFiles } from './routes/static-files.ts';
import { addTableRoutes } from './routes/tables.ts';
import { addTeamRoutes } from './routes/team.ts';
import { addToolRoutes } from './routes/tools.ts';
import { addTurnRoutes } from './routes/turns.ts';
import { addWidgetRoute } from './routes/widget.ts';

export type Access = { host: string; token: string; launchCode: string };

const SELF = ["'self'"];
const NONE = ["'none'"];
const PREFLIGHT_SECONDS = 7200;

/** A widget's visitors reach these, and no others. */
const FOR_ANYONE = [addChatRoutes, addSessionRoutes, addWidgetRoute];

const FOR_WORK = [
  addSocketRoute,
  addAgentRoutes,
  addTurnRoutes,
  addReportRoutes,
  addToolRoutes,
  addConnectionRoutes,
  addServerRoutes,
  addSourceRoutes,
  addLessonRoutes,
  addTableRoutes,
  addFileRoutes,
  addKnowledgeRoutes,
  addModelRoutes,
  addTeamRoutes,
  addDocsRoutes,
  addNotebookRoutes,
];

const headers = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    fontSrc: SELF,
    connectSrc: SELF,
    imgSrc: [...SELF, 'data:'],
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  xFrameOptions: 'DENY',
  // Whoever puts TLS in front decides that for their domain.
  strictTransportSecurity: false,
  // The widget's files are for other sites.
  crossOriginResourcePolicy: false,
});

/** Nothing is stored or lent to another site unless its route says so, since it may hold the user's data. */
const privateByDefault: MiddlewareHandler = async (c, next) => {
  await next();
  // `c.header` would copy the response by now, and send it as a stream.
  const { headers } = c.res;
  if (!headers.has('Cache-Control')) headers.set('Cache-Control', 'no-store');
  if (!headers.has('Cross-Origin-Resource-Policy')) headers.set('Cross-Origin-Resource-Policy', 'same-origin');
};

function limitBody(maxSize: number, hint?: string): MiddlewareHandler {
  const refuse = (): never => {
    throw bodyTooLarge(maxSize, hint);
  };
  const count = bodyLimit({ maxSize, onError: refuse });
  // A body of stated length is left unopened, so that Node can discard a refused one and keep the connection.
  return (c, next) => {
    if (c.req.header('transfer-encoding')) return count(c, next);
    return Number(c.req.header('content-length') ?? 0) > maxSize ? refuse() : next();
  };
}

export function createApi(services: Services, { host, token, launchCode }: Access, mcp?: OfferOptions): Api {
  const { config } = services.app;
  const api = new OpenAPIHono<Env>({
    defaultHook(result) {
      if (!result.success) throw invalidRequest(result.error);
    },
  });
  api.onError(errorResponse);
  api.notFound((c) => {
    const message = `There is no route ${c.req.method} ${c.req.path}.`;
    return errorResponse(new Problem({ code: 'not_found', message, hint: '/openapi.json lists them.' }), c);
  });

  api.use(logRequests(services.log), headers, privateByDefault, checkHost(host, config));
  addWidgetFiles(api);
  const share = cors({
    origin: (origin) => origin,
    exposeHeaders: ['Mcp-Session-Id', 'Retry-After'],
    maxAge: PREFLIGHT_SECONDS,
  });
  api.use(checkOrigin(host, config, services.widgets), (c, next) => (c.req.header('origin') ? share(c, next) : next()));
  addHealthRoute(api, services);
  api.get('/', signIn(token, launchCode, services));
  addWebAppFiles(api);

  const limitJson = limitBody(MAX_JSON_BYTES, `Send files to ${UPLOAD_PATH}.`);
  api.use(authenticate(token, services), (c, next) =>
    [UPLOAD_PATH, KNOWLEDGE_PATH].includes(c.req.path) ? next() : limitJson(c, next),
  );
  for (const add of FOR_ANYONE) add(api, services);

  api.use(needs('work', 'use this route'));
  // The form around the file takes a little room too.
  api.use(KNOWLEDGE_PATH, limitBody(MAX_DOCUMENT_BYTES + 10_000));
  for (const add of FOR_WORK) add(api, services);
  addMcpRoutes(api, services, mcp);
  return api;
}
