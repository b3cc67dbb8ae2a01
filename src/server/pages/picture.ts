import { labelImage } from '../../badges/image.js';
import type { Tone } from '../../render/html/parts.js';
import type { Standing } from '../../store/registry/model.js';

interface Look {
  tone: Tone;
  word: string;
  meaning: string;
}

const LOOKS = {
  verified: { tone: 'good', word: 'verified', meaning: 'It passes, and DNS leads to it.' },
  unverified: { tone: 'warn', word: 'unverified', meaning: 'It passes, but no DNS record leads to it.' },
  failed: { tone: 'bad', word: 'failing', meaning: 'What fails is left out of search.' },
  pending: { tone: 'unsure', word: 'undecided', meaning: 'It will be checked again.' },
  absent: { tone: 'quiet', word: 'not listed', meaning: 'It has no entries here.' },
} satisfies Record<string, Look>;

/** A domain can be verified through one profile while it fails another, and is not shown as sound then. */
export function standingLook(standing: Standing | undefined): Look {
  if (!standing) return LOOKS.absent;
  const { state, verdict, entries } = standing;
  if (verdict === 'fail') return LOOKS.failed;
  if (verdict === 'inconclusive') return LOOKS.pending;
  return verdict === 'absent' && entries === 0 ? LOOKS.absent : LOOKS[state];
}

const COLOURS: Record<Tone, string> = {
  good: '#1a7f37',
  bad: '#b3261e',
  warn: '#8a5a00',
  unsure: '#6240b5',
  quiet: '#666',
};

/** For a README. It holds none of the publisher's text. */
export function statusPicture(standing: Standing | undefined): string {
  const { tone, word } = standingLook(standing);
  return labelImage('agent discovery', word, COLOURS[tone]);
}
