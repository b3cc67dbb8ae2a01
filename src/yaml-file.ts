import { isMap, isNode, LineCounter, parseDocument } from 'yaml';
import { schemaProblems } from './engine/schema-problems.js';
import { validatorFor } from './engine/validators.js';
import { messageOf, UsageError } from './errors.js';
import { readText } from './files.js';
import type { Position } from './observe/problems.js';
import { stepsOf } from './values.js';

export type Path = (string | number)[];

export interface Yaml {
  value: unknown;
  error?: { message: string; position: Position };
  /** The position of a member, or of its nearest ancestor when it is missing. */
  locate(path: Path): Position;
}

export function parseYaml(text: string): Yaml {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'silent' });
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
  const [error] = document.errors;
  if (error) return { value: undefined, locate, error: { message: error.message, position: positionAt(error.pos[0]) } };
  try {
    return { value: document.toJS(), locate };
  } catch (cause) {
    return { value: undefined, locate, error: { message: messageOf(cause), position: positionAt(0) } };
  }
}

export interface YamlFile<T> {
  value: T;
  /** Throws with the file, the line and the cause. */
  refuse(path: Path, cause: string): never;
}

/** One of our own YAML (or JSON) files, checked against its schema. */
export function readYamlFile<T>(file: string, schema: object): YamlFile<T> {
  const { value, error, locate } = parseYaml(readText(file));
  if (error) throw new UsageError(`${file}:${error.position.line}: ${error.message}`);
  const refuse = (path: Path, cause: string): never => {
    throw new UsageError(`${file}:${locate(path).line}: ${cause}`);
  };
  const validate = validatorFor(schema);
  if (!validate(value)) {
    const problems = schemaProblems(validate.errors ?? []);
    // A misspelt key is also a missing one; the misspelling is the cause.
    const problem = problems.find(({ reason }) => reason === 'not-allowed') ?? problems[0];
    refuse(stepsOf(problem?.pointer ?? ''), problem?.message ?? 'the file is not valid');
  }
  return { value: value as T, refuse };
}
