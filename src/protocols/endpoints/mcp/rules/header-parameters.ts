import { quote } from '../../../../base/secrets.js';
import { isObject, type JsonObject, member, pointerTo } from '../../../../base/values.js';
import type { Ruling } from '../../../../engine/facts.js';
import { fault } from '../../../../model/problems.js';

const KEYWORD = 'x-mcp-header';
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const TYPES: unknown[] = ['string', 'integer', 'boolean'];

/** The keywords of JSON Schema that hold schemas by name, and those that hold one or a list. */
const BY_NAME = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
const UNNAMED = [
  ...['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else', 'items', 'prefixItems', 'contains'],
  ...['additionalProperties', 'propertyNames', 'unevaluatedItems', 'unevaluatedProperties'],
];

interface Marked {
  schema: JsonObject;
  pointer: string;
  /** Reached from the top through `properties` alone. */
  isArgument: boolean;
}

function* markedIn(schema: unknown, pointer = '', isDirect = true): Generator<Marked> {
  if (!isObject(schema)) return;
  if (Object.hasOwn(schema, KEYWORD)) yield { schema, pointer, isArgument: isDirect && pointer !== '' };
  for (const [keyword, held] of Object.entries(schema)) {
    if (!BY_NAME.includes(keyword) && !UNNAMED.includes(keyword)) continue;
    const at = pointer + pointerTo(keyword);
    if (Array.isArray(held) || (BY_NAME.includes(keyword) && isObject(held))) {
      for (const [key, one] of Object.entries(held)) {
        yield* markedIn(one, at + pointerTo(key), isDirect && keyword === 'properties');
      }
    } else yield* markedIn(held, at, false);
  }
}

function flawOf({ schema, isArgument }: Marked, taken: Set<string>): string | undefined {
  const name = schema[KEYWORD];
  if (!isArgument) return 'is not on an argument that "properties" alone lead to';
  if (typeof name !== 'string' || !HEADER_NAME.test(name)) return 'is not a header name';
  if (!TYPES.includes(schema.type)) return 'is on an argument that is not a string, an integer or a boolean';
  if (taken.has(name.toLowerCase())) return 'names a header that another argument has';
  taken.add(name.toLowerCase());
  return undefined;
}

/** Each `x-mcp-header` is a header name of its own, on a string, integer or boolean argument. */
export function headerParameters(tool: unknown): Ruling {
  const marked = [...markedIn(member(tool, 'inputSchema'))];
  if (marked.length === 0) return undefined;
  const taken = new Set<string>();
  return marked.flatMap((one) => {
    const flaw = flawOf(one, taken);
    if (!flaw) return [];
    const message = `"${KEYWORD}" at ${quote(one.pointer)} ${flaw}, so clients of 2026-07-28 drop the tool`;
    return [fault('bad-header-parameter', message, { found: quote(one.schema[KEYWORD]) })];
  });
}
