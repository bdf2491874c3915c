import type { IncomingHttpHeaders } from 'node:http';
import { type AppSettings, isLoopback } from './settings.js';

const REMEDY = 'Start the server with --api-key KEY, and send "Authorization: Bearer KEY"';
/** Via, Forwarded, X-Forwarded-*, X-Real-IP, CF-Connecting-IP and their like. */
const PROXY_HEADER = /^via$|forwarded|-ip$/;

/** Why no request at all may use collections, if so. */
export function whyClosed({ host, apiKeys, stateless }: AppSettings): string | undefined {
  if (stateless) return 'This server runs with --stateless, and keeps no collections.';
  if (apiKeys.length > 0 || isLoopback(host)) return undefined;
  return `Collections are off, since anyone who can reach ${host} could read and change them. ${REMEDY}; or use --host 127.0.0.1.`;
}

/**
 * Why a request may not use collections, if so. An API key has been checked by now, and is proof enough. Without
 * one, the request must come from a program on this machine or from the server's own pages, whatever CORS allows.
 */
export function whyRefused(settings: AppSettings, headers: IncomingHttpHeaders): string | undefined {
  const closed = whyClosed(settings);
  if (closed || settings.apiKeys.length > 0) return closed;
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  // A page whose own name is made to resolve to 127.0.0.1 has a matching Origin, but not a loopback Host.
  if (!isLoopback(host.replace(/:\d+$/, '')) || Object.keys(headers).some((name) => PROXY_HEADER.test(name))) {
    return `Without a key, collections answer only at localhost or 127.0.0.1, and not through a proxy. ${REMEDY}.`;
  }
  if ((origin !== undefined && origin !== `http://${host}`) || (site !== 'none' && site !== 'same-origin')) {
    return `Without a key, a page from another origin cannot use collections. ${REMEDY}.`;
  }
  return undefined;
}
