import { extname } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { readBytes } from '../../base/files.js';
import { describeLimit, LIMITS } from '../../base/limits.js';

/** The content is held against the name, since a slip in `--logo` would publish whatever file it names. */
const KINDS: Record<string, [type: string, sign: RegExp]> = {
  '.svg': ['image/svg+xml', /<svg[\s>]/],
  '.png': ['image/png', /^\x89PNG/],
  '.jpg': ['image/jpeg', /^\xff\xd8\xff/],
  '.jpeg': ['image/jpeg', /^\xff\xd8\xff/],
  '.webp': ['image/webp', /^RIFF.{4}WEBP/s],
};

/** A picture as a data URL. In an `img`, an SVG can run no script and load nothing. */
export function readLogo(file: string): string {
  const bytes = readBytes(file);
  const [type, sign] = KINDS[extname(file).toLowerCase()] ?? [];
  if (!sign?.test(bytes.toString('latin1')))
    throw new UsageError(`--logo: ${file} is not an SVG, PNG, JPEG or WebP picture`);
  if (bytes.length > LIMITS.logoBytes) throw new UsageError(`--logo: ${file} is over ${describeLimit('logoBytes')}`);
  return `data:${type};base64,${bytes.toString('base64')}`;
}
