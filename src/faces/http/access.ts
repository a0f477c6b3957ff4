import { createHash, timingSafeEqual } from 'node:crypto';
import { hostname, networkInterfaces } from 'node:os';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import type { Config } from '../../config/config.ts';
import { Problem } from '../../protocol/problem.ts';
import type { Env } from './api.ts';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];
const COOKIE_SECONDS = 30 * 86_400;

export const isWildcard = (host: string): boolean => host === '0.0.0.0' || host === '::';
export const hostInUrl = (host: string): string => (host.includes(':') ? `[${host}]` : host.toLowerCase());

function ownNames(host: string): string[] {
  if (!isWildcard(host)) return [...LOOPBACK_NAMES, hostInUrl(host)];
  const addresses = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  return [...LOOPBACK_NAMES, ...[host, hostname(), ...addresses].map(hostInUrl)];
}

const parseUrl = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);
const portOf = (c: Context<Env>): string => String(c.env.incoming.socket.localPort);

/** Stops other sites' pages, and names that were pointed at this machine, from reaching the server. */
export function checkHostAndOrigin(host: string, { allowedHosts, allowedOrigins }: Config): MiddlewareHandler<Env> {
  const own = ownNames(host);
  // The port is left out, since a tunnel or a container maps it to another.
  const hosts = new Set([...own, ...allowedHosts.map((name) => name.toLowerCase())]);
  return async (c, next) => {
    const asked = parseUrl(`http://${c.req.header('host') ?? ''}`);
    if (!asked || !(hosts.has(asked.hostname) || hosts.has(asked.host))) {
      throw new Problem({
        code: 'forbidden_host',
        message: `This server does not answer as "${c.req.header('host') ?? ''}".`,
        hint: 'Add the name to allowed_hosts in askwell.yaml.',
      });
    }
    const origin = c.req.header('origin');
    const page = parseUrl(origin ?? '');
    const isOwn = page && (page.host === asked.host || (own.includes(page.hostname) && page.port === portOf(c)));
    if (origin !== undefined && !isOwn && !allowedOrigins.includes(origin)) {
      throw new Problem({
        code: 'forbidden_origin',
        message: `Pages from "${origin}" may not call this server.`,
        hint: 'Add the origin to allowed_origins in askwell.yaml.',
      });
    }
    await next();
  };
}

function matches(given: string | undefined, secret: string | undefined): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return given !== undefined && secret !== undefined && timingSafeEqual(digest(given), digest(secret));
}

/** Browsers share cookies between ports, so each server needs a name of its own. */
const cookieName = (c: Context<Env>): string => `askwell_${portOf(c)}`;

/**
 * Trades the token in a link for a cookie, and takes it out of the address bar.
 * `launchCode` works once: it is passed on a command line, which other users of the machine can read.
 */
export function signIn(token: string, launchCode: string): MiddlewareHandler<Env> {
  let unusedCode: string | undefined = launchCode;
  return async (c, next) => {
    const given = c.req.query('token');
    if (given === undefined) return next();
    const isLaunch = matches(given, unusedCode);
    if (isLaunch) unusedCode = undefined;
    if (isLaunch || matches(given, token)) {
      const secure = c.req.header('x-forwarded-proto') === 'https';
      setCookie(c, cookieName(c), token, { httpOnly: true, sameSite: 'Strict', maxAge: COOKIE_SECONDS, secure });
    }
    return c.redirect('./');
  };
}

export function requireToken(token: string, owner: string): MiddlewareHandler<Env> {
  return async (c, next) => {
    const bearer = c.req.header('authorization')?.match(/^Bearer +(.+)$/i)?.[1];
    // A page on another port of this host counts as the same site, and sends no Origin with an image or a link.
    const fromOwnPage = ['same-origin', 'none'].includes(c.req.header('sec-fetch-site') ?? 'none');
    if (!matches(bearer ?? (fromOwnPage ? getCookie(c, cookieName(c)) : undefined), token)) {
      c.header('WWW-Authenticate', 'Bearer');
      throw new Problem({
        code: 'unauthorized',
        message: 'The token is missing or wrong.',
        hint: 'Open the link that Askwell printed at start, or send its token as "Authorization: Bearer TOKEN".',
      });
    }
    c.set('owner', owner);
    await next();
  };
}
