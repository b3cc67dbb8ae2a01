import type { Fetched } from '../../../observe/fetch.js';
import type { Addressed, Linked } from '../address.js';
import type { Answer } from '../json-rpc.js';
import type { Form } from './signed-forms.js';

export const CURRENT_PATH = '/.well-known/agent-card.json';
export const OLDER_PATH = '/.well-known/agent.json';

export interface Place {
  url: string;
  fetched: Fetched;
}

export interface CardSearchFact extends Addressed {
  /** Each place that was asked in vain. */
  misses?: Place[];
  found?: Place;
  cardUrl?: string;
  firstBytes?: string;
}

export interface CardEndpointFact {
  url: string;
  addresses: string[];
  isBorrowed: boolean;
}

export interface InterfaceFact extends Addressed {
  binding?: string;
  version?: string;
  /** Whether any address of its card has a binding that this tool speaks. */
  cardIsOverHttp: boolean;
  /** The reply to a request for a task that does not exist. */
  answer?: Answer;
  /** The same in the other edition of A2A, if the server did not know the method. */
  otherAnswer?: Answer;
}

export interface SignatureFact {
  protected?: unknown;
  signature?: unknown;
  keySet?: Linked;
  /** The form of the card that it matches. */
  form?: Form;
}
