import type { OnRead } from '../audit/assess.js';
import { isObject } from '../base/values.js';
import { bodyLeaks, withoutLeaks } from '../protocols/kit/leaks.js';
import type { AsPublished } from './model.js';

function maskedJson(value: unknown): string {
  const text = JSON.stringify(value);
  return bodyLeaks(text) ? JSON.stringify(withoutLeaks(value)) : text;
}

/** Gathers, from one audit, what the index keeps as it was published. */
export class Published implements AsPublished {
  readonly entries: AsPublished['entries'] = [];
  readonly documents: AsPublished['documents'] = [];

  readonly keep: OnRead = (profile, { entries, fetched: [first] = [] }) => {
    const values = new Set(entries.map(({ subject }) => subject.value));
    for (const { subject } of entries) this.entries.push(maskedJson(subject.value));
    if (!first) return;
    const whole = first.document?.value;
    const isFrame = ([, item]: [string, unknown]): boolean =>
      !(Array.isArray(item) && item.some((one) => values.has(one)));
    const frame = isObject(whole) ? maskedJson(Object.fromEntries(Object.entries(whole).filter(isFrame))) : undefined;
    this.documents.push({ profile, url: withoutLeaks(first.url) as string, frame });
  };
}
