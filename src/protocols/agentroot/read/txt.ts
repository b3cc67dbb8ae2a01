import { keyValueFields, VERSION_LIKE, versionFirst } from '../rules.js';

/** A record is read only as far as clients read it. */
export interface AgentRootTxt {
  text: string;
  strings: string[];
  /** Set when it starts with the version. */
  tokens?: string[];
  /** Set when each token is key=value. They are as written, where `fields` are decoded. */
  pairs?: [key: string, value: string][];
  fields: Record<string, string>;
  /** What the record is read as. A pointer comes before `skill=`, and that before `type=`. */
  mode?: 'pointer' | 'skill' | 'inline';
  pointer?: string;
  pointerKey?: 'manifest' | 'zone';
}

export interface RecordSetFact {
  pointers: string[];
  inline: number;
}

const POINTER_LIKE = /^\W*(?:(?:manifest|zone)=\S*\/|(?:url=)?https?:\/\/\S+\/agentroot\.json)/i;

/** Whether a record is ours or was meant to be. Anything else at the name is ignored. */
export function isMeantAsAgentRoot(text: string): boolean {
  return VERSION_LIKE.test(text) || POINTER_LIKE.test(text);
}

function decoded([written, value]: [string, string]): [string, string] {
  const key = written.toLowerCase();
  return [key, (key === 'name' || key === 'description' ? value.replaceAll('+', ' ') : value).replaceAll('\\ ', ' ')];
}

export function readTxt(text: string, strings = [text]): AgentRootTxt {
  const record: AgentRootTxt = { text, strings, fields: {} };
  if (versionFirst(record)) return record;
  record.tokens = text.trim().split(/(?<!\\)[ \t]+/);
  if (keyValueFields(record)) return record;

  const pairs = record.tokens.map((token) => token.split(/=(.*)/s, 2) as [string, string]);
  const fields = Object.fromEntries(pairs.toReversed().map(decoded));
  const pointerKey = (['manifest', 'zone'] as const).find((key) => fields[key]);
  const mode = pointerKey ? 'pointer' : fields.skill ? 'skill' : fields.type ? 'inline' : undefined;
  return { ...record, pairs, fields, mode, pointer: pointerKey && fields[pointerKey], pointerKey };
}
