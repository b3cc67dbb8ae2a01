import { stepsOf } from '../base/values.js';
import type { Subject } from '../engine/facts.js';
import { faultsIn } from '../engine/judge.js';
import { matchesAny } from '../engine/selection.js';
import type { Check, Suite } from '../model/check.js';
import type { Problem } from '../model/problems.js';
import type { Entry, Protocol } from '../protocols/kit/protocol.js';
import type { Publication } from '../protocols/kit/read.js';

const voiding = new WeakMap<Protocol, Check[]>();

function voidingChecks(protocol: Protocol, { checks }: Suite): Check[] {
  const { id, voidedBy = [id] } = protocol;
  const own = voiding.get(protocol) ?? checks.filter((one) => one.level === 'must' && matchesAny(one.id, voidedBy));
  voiding.set(protocol, own);
  return own;
}

function lineageOf(subject: Subject): Subject[] {
  return subject.parent ? [subject, ...lineageOf(subject.parent)] : [subject];
}

/**
 * The entries that a client must not be given, each with the cause. A fault inside an entry voids that entry. One
 * elsewhere voids those in the nearest thing that holds it, such as their document.
 */
export function voidEntries(
  protocol: Protocol,
  { entries, facts }: Publication,
  suite: Suite,
  now: number,
): Map<Entry, Problem> {
  const holders = new Set(entries.flatMap(({ subject }) => lineageOf(subject)));
  const own = new Set(entries.map(({ subject }) => subject));
  const isInEntry = ({ source }: Subject): boolean =>
    !!source && !!protocol.entryAt?.(source.document.value, stepsOf(source.pointer));
  const faults = new Map<Subject | undefined, Problem>();
  for (const check of voidingChecks(protocol, suite)) {
    for (const [subject, problem] of faultsIn(check, protocol, facts, now)) {
      const holder = lineageOf(subject).find((link) => holders.has(link));
      // An item too faulty to be listed, or a repeat of one, takes no other with it.
      if (isInEntry(subject) && !own.has(holder as Subject)) continue;
      if (!faults.has(holder)) faults.set(holder, { ...problem, message: `${problem.message} (${check.id})` });
    }
  }
  return new Map(
    entries.flatMap((entry): [Entry, Problem][] => {
      const [problem = entry.withdrawn] = lineageOf(entry.subject).flatMap((link) => faults.get(link) ?? []);
      return problem ? [[entry, problem]] : [];
    }),
  );
}
