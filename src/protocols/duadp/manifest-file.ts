import { basename } from 'node:path';
import { UsageError } from '../../errors.js';
import type { Run } from '../../report/report.js';
import { member, textAt } from '../../values.js';
import { parseYaml } from '../../yaml-file.js';

/** A manifest may hold sensitive configuration, so a report keeps only its name and its discovery section. */
export function declarationIn({ file, text }: { file: string; text: string }): Run['manifest'] {
  const { value, error } = parseYaml(text);
  if (error) throw new UsageError(`${file}:${error.position.line}: ${error.message}`);
  const discovery = member(value, 'spec', 'discovery', 'duadp');
  if (discovery === undefined)
    throw new UsageError(`${file} has no spec.discovery.duadp, so there is nothing to compare`);
  return JSON.parse(JSON.stringify({ file: basename(file), name: textAt(value, 'metadata', 'name'), discovery }));
}
