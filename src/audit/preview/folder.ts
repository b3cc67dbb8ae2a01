import { createReadStream, realpathSync, statSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { codeOf, messageOf, UsageError, unlessThrown } from '../../base/errors.js';
import { fileError } from '../../base/files.js';
import { LIMITS } from '../../base/limits.js';
import { type HttpOutcome, type HttpRequest, type HttpResponse, NetworkFailure } from '../../model/exchange.js';
import { unanswerable } from '../../model/preview.js';
import type { OpenChannel } from '../../net/audit-transport.js';

const NOT_FOUND: HttpResponse = { status: 404, headers: {}, body: Buffer.alloc(0) };
const NO_SUCH_FILE = ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'];

function rootOf(folder: string): string {
  if (folder === '') throw new UsageError('--from needs a folder or a URL');
  let root: string;
  try {
    root = realpathSync(folder);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw fileError('read', folder, error);
    const hint = /^[\w.-]+:\d+\/?$/.test(folder) ? `; for a dev server, write http://${folder}` : '';
    throw new UsageError(`--from: there is no folder ${folder}${hint}`);
  }
  if (!statSync(root).isDirectory()) {
    throw new UsageError(
      `--from takes the folder at the root of a site; \`assay lint\` checks a file such as ${folder}`,
    );
  }
  if (basename(resolve(folder)) === '.well-known') {
    throw new UsageError(`--from takes the folder that holds .well-known, which is ${dirname(folder)}`);
  }
  return root;
}

/** The names on the way to a file. Undefined if one, once it is decoded, is no plain name and could lead elsewhere. */
function namesIn({ pathname }: URL): string[] | undefined {
  const names = unlessThrown(() => pathname.split('/').map(decodeURIComponent));
  return names?.some((name) => name === '..' || /[/\\\0]/.test(name)) ? undefined : names;
}

/** As on static hosts, a folder stands for its `index.html`. */
async function fileAt(root: string, path: string): Promise<string | undefined> {
  const real = await realpath(path);
  const within = relative(root, real);
  if (within.split(sep)[0] === '..' || isAbsolute(within)) throw new Error('a link leads out of the folder');
  const found = await stat(real);
  if (found.isDirectory() && basename(path) !== 'index.html') return fileAt(root, join(real, 'index.html'));
  return found.isFile() ? real : undefined;
}

async function responseTo(request: HttpRequest, root: string): Promise<HttpResponse> {
  const { url, maxBytes = LIMITS.bodyBytes, keepsStart } = request;
  const names = namesIn(new URL(url));
  const file = names && (await fileAt(root, [root, ...names].join(sep)));
  if (!file) return NOT_FOUND;
  const body = await buffer(createReadStream(file, { end: maxBytes }));
  if (body.length <= maxBytes) return { status: 200, headers: {}, body };
  return { status: 200, headers: {}, body: body.subarray(0, keepsStart ? maxBytes : 0), oversized: true };
}

/** Serves a folder as a static host would: whatever the host, port or query, and never a file outside it. */
export function folderSource(folder: string): OpenChannel {
  const root = rootOf(folder);
  const outcomeOf = async (request: HttpRequest, admit: (request: HttpRequest) => void): Promise<HttpOutcome> => {
    if (request.method !== 'GET' || request.until) return unanswerable('requests');
    try {
      admit(request);
      return { response: await responseTo(request, root) };
    } catch (error) {
      if (error instanceof NetworkFailure) return { failure: error.failure };
      if (NO_SUCH_FILE.includes(codeOf(error))) return { response: NOT_FOUND };
      const message = `cannot read ${join(folder, new URL(request.url).pathname)}: ${codeOf(error) || messageOf(error)}`;
      return { failure: { code: 'source-unreadable', message } };
    }
  };
  return (_origin, _settings, admit) => ({
    send: ({ request }) => outcomeOf(request, admit),
    resume: async () => unanswerable('requests'),
    close() {},
  });
}
