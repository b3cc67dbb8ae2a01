import { basename } from 'node:path';
import { UsageError } from '../../../base/errors.js';
import { decodeText } from '../../../base/files.js';
import { member, stepsOf, textAt, textsAt } from '../../../base/values.js';
import { firstName } from '../../../engine/naming.js';
import { parseYamlFile, SECOND_DOCUMENT } from '../../../engine/yaml-file.js';
import { fault } from '../../../model/problems.js';
import type { Run } from '../../../model/report.js';
import { subjectAt } from '../../kit/documents.js';
import type { Given, ManifestReader } from '../../kit/protocol.js';

const SECTION = ['spec', 'discovery', 'duadp'];

function requireSection(file: string, manifest: unknown): void {
  if (member(manifest, ...SECTION) === undefined) throw new UsageError(`${file} has no ${SECTION.join('.')} to check`);
}

function parseManifest(file: string, text: string): unknown {
  const { value, error } = parseYamlFile(file, text);
  if (error) throw new UsageError(`${file}:${error.position.line}: ${error.message}`);
  requireSection(file, value);
  return value;
}

/** A manifest may hold sensitive configuration, so a report keeps only its name and its discovery section. */
function declarationIn({ file, text }: { file: string; text: string }): Run['manifest'] {
  const value = parseManifest(file, text);
  const declaration = {
    file: basename(file),
    name: textAt(value, 'metadata', 'name'),
    discovery: member(value, ...SECTION),
  };
  return JSON.parse(JSON.stringify(declaration));
}

/** Its tier is left out: a claim with no attestation would fail, and `attest` makes both. */
const agentIn: ManifestReader['agentIn'] = ({ file, text }) => {
  const manifest = parseManifest(file, text);
  const discovery = member(manifest, ...SECTION);
  if (member(discovery, 'enabled') === false) return undefined;
  const name = textAt(manifest, 'metadata', 'name')?.trim();
  if (!name) throw new UsageError(`${file} has no metadata.name, which the agent needs`);
  return {
    name,
    did: textAt(discovery, 'trust', 'did'),
    description: textAt(manifest, 'metadata', 'description')?.trim(),
    version: textAt(manifest, 'metadata', 'version'),
    capabilities: textsAt(discovery, 'capabilities'),
    protocols: textsAt(discovery, 'protocols'),
  };
};

function looksLikeManifest(file: string, bytes: Buffer, json: unknown): boolean {
  if (/\.ya?ml$/i.test(file) || /^apiVersion:/m.test(bytes.toString())) return true;
  return textAt(json, 'apiVersion')?.startsWith('ossa/') || member(json, ...SECTION) !== undefined;
}

function givenManifest(label: string, text: string): Given {
  const { value, error, locate } = parseYamlFile(label, text);
  // That is sound YAML, so it is no finding.
  if (error?.message === SECOND_DOCUMENT) throw new UsageError(`${label}:${error.position.line}: ${error.message}`);
  const syntax = error ? fault('invalid-yaml', `not YAML: ${error.message}`, { position: error.position }) : null;
  const file = { label, value: { stages: { syntax } } };
  if (error) return { kind: 'manifest', file };
  requireSection(label, value);
  const source = { document: { locate: (pointer: string) => locate(stepsOf(pointer)) }, pointer: '' };
  const entries = firstName(textAt(value, 'metadata', 'name'));
  return { kind: 'manifest', file, discovery: subjectAt({ label, value, source, entries, parent: file }, ...SECTION) };
}

export const MANIFEST_READER: ManifestReader = {
  title: 'OSSA manifests',
  givenIn: (file, bytes, json) =>
    looksLikeManifest(file, bytes, json) ? givenManifest(file, decodeText(file, bytes)) : undefined,
  declarationIn,
  agentIn,
};
