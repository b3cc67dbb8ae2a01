/** The API by which a protocol's registries list their publishers. */
export interface Directory {
  /** The requests a second that they allow. */
  rate: number;
  /** With its query. Pages count from 1. */
  pathOf(page: number): string;
  /** Undefined when the reply is no such list. A target is a domain, or the URL of a document. */
  pageIn(json: unknown): { targets: string[]; total?: number; pages?: number } | undefined;
}
