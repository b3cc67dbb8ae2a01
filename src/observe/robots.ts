import type { HttpRequest } from '../model/exchange.js';

/** How robots.txt is asked for, so that a crawl's one reply serves all who read it. RFC 9309 asks for 500 KiB at least. */
export const ROBOTS_REQUEST: Omit<HttpRequest, 'url'> = {
  method: 'GET',
  headers: { accept: 'text/plain, */*;q=0.1' },
  maxBytes: 512 * 1024,
  keepsStart: true,
};
