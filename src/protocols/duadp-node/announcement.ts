import { isObject, member } from '../../base/values.js';
import type { PathLocator, RecordLocator } from '../kit/locators.js';
import { isMeantAsDuadp } from './txt.js';

export const PREFIX = '_duadp';
export const WELL_KNOWN = '/.well-known/duadp.json';

export function looksLikeManifest(value: unknown): boolean {
  const marks = ['protocol_version', 'node_name', 'node_id', 'endpoints', 'ossa_versions'];
  return isObject(value) && marks.filter((name) => member(value, name) !== undefined).length >= 2;
}

export const RECORD: RecordLocator = { prefix: PREFIX, type: 'TXT', isOptional: true, recognises: isMeantAsDuadp };
export const MANIFEST: PathLocator = { path: WELL_KNOWN, recognises: looksLikeManifest };
