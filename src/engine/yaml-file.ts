import { readdirSync } from 'node:fs';
import { type Alias, type Document, isMap, isNode, Lexer, LineCounter, parseDocument, visit } from 'yaml';
import { messageOf, UsageError } from '../base/errors.js';
import { fileError, readText } from '../base/files.js';
import { LIMITS } from '../base/limits.js';
import { stepsOf } from '../base/values.js';
import { requireParsable, tooLarge } from '../model/input-size.js';
import type { Position } from '../model/problems.js';
import { problemsIn } from './validators.js';

export const SECOND_DOCUMENT = 'a second document starts here; keep one in each file';

export type Path = (string | number)[];

export interface Yaml {
  value: unknown;
  error?: { message: string; position: Position };
  /** The position of a member, or of its nearest ancestor when it is missing. */
  locate(path: Path): Position;
}

/** An alias inside the value that it names. Nothing that reads such a value would end. */
function selfReference(document: Document): Alias | undefined {
  const anchored = new Map<string, unknown>();
  let found: Alias | undefined;
  visit(document, {
    Value(_, node) {
      if (node.anchor) anchored.set(node.anchor, node);
    },
    Alias(_, alias, ancestors) {
      if (ancestors.some((ancestor) => ancestor === anchored.get(alias.source))) found ??= alias;
    },
  });
  return found;
}

/** The parser reports what these slips lead to, on their line or the one before. */
function causeNear(text: string, offset: number): string | undefined {
  const lines = text
    .slice(text.lastIndexOf('\n', offset) + 1)
    .split('\n', 2)
    .join('\n');
  if (/^ *\t/m.test(lines)) return 'a tab is used to indent, where YAML takes spaces';
  if (/(?:^ *|[:-])\u00a0/m.test(lines)) return 'a non-breaking space stands where a plain one belongs';
  return lines.startsWith('```') ? 'a Markdown code fence was pasted with it' : undefined;
}

export function parseYaml(written: string): Yaml {
  // YAML takes a lone CR as a line break, but the parser does not.
  const text = written.replace(/\r(?!\n)/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' });
  const positionAt = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const locate = (path: Path): Position => {
    const holder = document.getIn(path.slice(0, -1), true);
    const key = isMap(holder) ? holder.items.find((item) => String(item.key) === path.at(-1))?.key : undefined;
    const node = key ?? document.getIn(path, true);
    if (isNode(node) && node.range) return positionAt(node.range[0]);
    return path.length > 0 ? locate(path.slice(0, -1)) : positionAt(0);
  };
  // A final `---` opens a document with nothing in it.
  const error = document.errors.find(
    ({ code, pos }) => code !== 'MULTIPLE_DOCS' || /^(?!---\s*$)[ \t]*[^\s#]/m.test(text.slice(pos[0])),
  );
  const refusal = (message: string, offset = 0): Yaml => ({
    value: undefined,
    locate,
    error: { message, position: positionAt(offset) },
  });
  if (error?.code === 'MULTIPLE_DOCS') return refusal(SECOND_DOCUMENT, error.pos[0]);
  if (error) return refusal(causeNear(text, error.pos[0]) ?? error.message, error.pos[0]);
  try {
    const loop = selfReference(document);
    return loop
      ? refusal('a value holds itself, through an alias', loop.range?.[0])
      : { value: document.toJS(), locate };
  } catch (cause) {
    return refusal(messageOf(cause));
  }
}

/** A user's own file. The parser takes a kilobyte or so for each value, so one that is too large is refused first. */
export function parseYamlFile(name: string, text: string): Yaml {
  if (/^\s*[[{]/.test(text)) requireParsable(name, text);
  if (Buffer.byteLength(text) > LIMITS.yamlBytes) throw tooLarge(name, 'yamlBytes');
  // A token takes a character at least, and a marker may go before it.
  if (2 * text.length > LIMITS.yamlTokens) {
    let tokens = 0;
    for (const _ of new Lexer().lex(text)) if (++tokens > LIMITS.yamlTokens) throw tooLarge(name, 'yamlTokens');
  }
  return parseYaml(text);
}

interface YamlFile<T> {
  value: T;
  /** Throws with the file, the line and the cause. */
  refuse(path: Path, cause: string): never;
}

/** One of our own YAML (or JSON) files, checked against its schema. */
export function readYamlFile<T>(file: string, schema: object): YamlFile<T> {
  const { value, error, locate } = parseYamlFile(file, readText(file));
  if (error) throw new UsageError(`${file}:${error.position.line}: ${error.message}`);
  const refuse = (path: Path, cause: string): never => {
    throw new UsageError(`${file}:${locate(path).line}: ${cause}`);
  };
  const problems = problemsIn(value, schema);
  // A misspelt key is also a missing one; the misspelling is the cause.
  const problem = problems.find(({ reason }) => reason === 'not-allowed') ?? problems[0];
  if (problem) refuse(stepsOf(problem.pointer ?? ''), problem.message);
  return { value: value as T, refuse };
}

/** At any depth, in order, and relative to the directory. `action` is what a refusal says could not be done. */
export function yamlFilesUnder(directory: string, action: string): string[] {
  try {
    const files = readdirSync(directory, { recursive: true, encoding: 'utf8' });
    return files.filter((file) => /\.ya?ml$/.test(file)).sort();
  } catch (error) {
    throw fileError(action, directory, error);
  }
}
