import { canonicalJson } from '../../../base/canonical.js';
import { isObject, type JsonObject, member } from '../../../base/values.js';
import { editionOf } from '../../kit/a2a/card.js';

/**
 * How A2A 1.0 defines each field. `kept` is required or marked optional, so it stays even at its default; `plain` is
 * left out at its default. A shape is a message, which stays when empty. `list` and `map` hold messages.
 */
type Field = 'kept' | 'plain' | Shape | [holder: 'list' | 'map' | 'required list', item: Shape];
interface Shape {
  [name: string]: Field;
}

const REQUIREMENTS: Field = ['list', { schemes: ['map', { list: 'plain' }] }];
const FLOW: Shape = { tokenUrl: 'kept', refreshUrl: 'plain', scopes: 'kept' };
const description = 'plain';

const SECURITY_SCHEME: Shape = {
  apiKeySecurityScheme: { description, location: 'kept', name: 'kept' },
  httpAuthSecurityScheme: { description, scheme: 'kept', bearerFormat: 'plain' },
  openIdConnectSecurityScheme: { description, openIdConnectUrl: 'kept' },
  mtlsSecurityScheme: { description },
  oauth2SecurityScheme: {
    description,
    oauth2MetadataUrl: 'plain',
    flows: {
      authorizationCode: { ...FLOW, authorizationUrl: 'kept', pkceRequired: 'plain' },
      clientCredentials: FLOW,
      deviceCode: { ...FLOW, deviceAuthorizationUrl: 'kept' },
      implicit: { authorizationUrl: 'plain', refreshUrl: 'plain', scopes: 'plain' },
      password: { tokenUrl: 'plain', refreshUrl: 'plain', scopes: 'plain' },
    },
  },
};

const SKILL: Shape = {
  id: 'kept',
  name: 'kept',
  description: 'kept',
  tags: 'kept',
  examples: 'plain',
  inputModes: 'plain',
  outputModes: 'plain',
  securityRequirements: REQUIREMENTS,
};

const CARD: Shape = {
  name: 'kept',
  description: 'kept',
  version: 'kept',
  documentationUrl: 'kept',
  iconUrl: 'kept',
  defaultInputModes: 'kept',
  defaultOutputModes: 'kept',
  provider: { url: 'kept', organization: 'kept' },
  supportedInterfaces: [
    'required list',
    { url: 'kept', protocolBinding: 'kept', protocolVersion: 'kept', tenant: 'plain' },
  ],
  capabilities: {
    streaming: 'kept',
    pushNotifications: 'kept',
    extendedAgentCard: 'kept',
    extensions: ['list', { uri: 'plain', description, required: 'plain', params: 'kept' }],
  },
  securitySchemes: ['map', SECURITY_SCHEME],
  securityRequirements: REQUIREMENTS,
  skills: ['required list', SKILL],
};

function isEmpty(value: unknown): boolean {
  return value === '' || value === null || (typeof value === 'object' && Object.keys(value).length === 0);
}

function mapMembers(value: JsonObject, change: (item: unknown, name: string) => unknown): JsonObject {
  const members = Object.entries(value).map(([name, item]) => [name, change(item, name)]);
  return Object.fromEntries(members.filter(([, item]) => item !== undefined));
}

function withoutDefaults(message: unknown, shape: Shape, keepsUnknown: boolean): unknown {
  if (!isObject(message)) return message;
  return mapMembers(message, (value, name) => {
    const field = member(shape, name) as Field | undefined;
    if (field === undefined) return keepsUnknown ? value : undefined;
    if (value === null) return undefined;
    if (field === 'kept') return value;
    if (field === 'plain') return value === false || isEmpty(value) ? undefined : value;
    if (!Array.isArray(field)) return withoutDefaults(value, field, keepsUnknown);
    const [holder, itemShape] = field;
    if (isEmpty(value) && holder !== 'required list') return undefined;
    const reduce = (item: unknown): unknown => withoutDefaults(item, itemShape, keepsUnknown);
    if (Array.isArray(value)) return value.map(reduce);
    return isObject(value) ? mapMembers(value, reduce) : value;
  });
}

function withoutEmpties(value: unknown): unknown {
  let pruned = value;
  if (Array.isArray(value)) pruned = value.map(withoutEmpties).filter((item) => item !== undefined);
  else if (isObject(value)) pruned = mapMembers(value, withoutEmpties);
  return isEmpty(pruned) ? undefined : pruned;
}

/** `pruned` is what the official JavaScript SDK signs: it also drops required fields that are empty. */
export type Form = 'specified' | 'served' | 'pruned';

export interface SignedForm {
  form: Form;
  payload: string;
}

/** Each payload that a signer may have signed, the specified ones first. */
export function signedForms(card: JsonObject): SignedForm[] {
  const { signatures: _, ...served } = card;
  const known = withoutDefaults(served, CARD, false);
  const reduced = withoutDefaults(served, CARD, true);
  // The specification is silent on fields that it does not define, so either reading counts. 0.3 names no form at all,
  // and its address is not among the fields of 1.0, so a form without it would vouch for nothing.
  const forms: [Form, unknown][] =
    editionOf(card) === '0.3'
      ? [
          ['specified', served],
          ['specified', reduced],
        ]
      : [
          ['specified', reduced],
          ['specified', known],
          ['served', served],
          ['pruned', withoutEmpties(known)],
        ];
  return forms.flatMap(([form, value]) => {
    const payload = canonicalJson(value);
    return payload === undefined ? [] : [{ form, payload }];
  });
}
