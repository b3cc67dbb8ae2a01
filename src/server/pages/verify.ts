import { conclude, type Verification, type VerificationAnswer } from '../../badges/verification.js';
import { type Fragment, type Html, html } from '../../render/html/markup.js';
import { fields, pill, type Tone, timeOf } from '../../render/html/parts.js';
import { QUESTIONS } from '../../render/verification-text.js';
import { answerCard, type Page, textField } from './layout.js';

const REPLIES: Record<VerificationAnswer['outcome'], [Tone, string]> = {
  pass: ['good', 'Yes'],
  fail: ['bad', 'No'],
  inconclusive: ['unsure', 'Undecided'],
  blocked: ['quiet', 'Not reached'],
  'not-asked': ['quiet', 'Not known'],
  'not-applicable': ['quiet', 'Does not apply'],
};

/** Anyone can make a key and sign a badge, so a sound one is plainly good only if its issuer is recognised. */
function headline({ document, verdict, answers, subject }: Verification): [Tone, string, string] {
  const cause = Object.values(answers).find(({ outcome }) => outcome === verdict)?.message ?? '';
  if (verdict === 'fail') return ['bad', 'Not valid', `Do not rely on it: ${cause}.`];
  if (verdict === 'inconclusive') return ['unsure', 'Undecided', `It proves nothing yet: ${cause}.`];
  if (document !== 'badge')
    return ['warn', 'Signed, but not a badge', `It is a genuine ${document}, which may tell of failures.`];
  if (subject?.staging)
    return ['warn', 'Valid for staging only', 'Its audit did not see the public internet as others do.'];
  return answers.issuer.outcome === 'pass'
    ? ['good', 'Valid', 'It is current, its evidence replays, and this registry recognises its issuer.']
    : [
        'warn',
        'Genuine, from an unknown issuer',
        'It is current and its evidence replays. Decide whether you trust who signed it.',
      ];
}

/** A badge is no worse for coming from an auditor that this registry does not know. A visitor has no `--auditor` either. */
function forVisitor(verification: Verification): Verification {
  const { outcome, reason } = verification.answers.issuer;
  const isUnknown = outcome === 'not-asked' || reason === 'unrecognised-issuer';
  if (!isUnknown && outcome !== 'pass') return verification;
  const issuer: VerificationAnswer = isUnknown
    ? { outcome: 'not-asked', message: 'this registry does not know it, and anyone can make a key' }
    : { outcome: 'pass', message: 'this registry recognises it' };
  return conclude(verification.document, { ...verification, answers: { ...verification.answers, issuer } });
}

function verificationSection(verification: Verification): Html {
  const { signer, subject, answers, notes } = verification;
  const rows = Object.entries(QUESTIONS).map(([key, question]) => {
    const answer = answers[key as keyof typeof answers];
    const detail = answer && html`<span class="aside">${answer.message} ${answer.nextStep}</span>`;
    return (
      answer &&
      html`<tr><th scope="row">${question}${detail}</th><td class="tight">${pill(...REPLIES[answer.outcome])}</td></tr>`
    );
  });
  const about = fields({
    Domain: subject?.target,
    Agent: subject?.agent && html`<bdi>${subject.agent.name}</bdi> <code class="soft">${subject.agent.identity}</code>`,
    Audited: subject && timeOf(subject.observedAt),
    'Signed by': signer && html`<code>${signer}</code>`,
  });
  return html`${answerCard(...headline(verification), (signer || subject) && html`<div class="padded">${about}</div>`)}
    <h2>What was checked</h2><div class="card"><table><thead><tr><th scope="col">Question</th><th scope="col">Answer</th></tr></thead>
    <tbody>${rows}</tbody></table></div>${notes.map((note) => html`<p class="notice tone-quiet">${note}</p>`)}`;
}

/** `outcome` is text when there was nothing to verify at the URL. */
export function verifyPage(url?: string, outcome?: Verification | string): Page {
  const answer: Fragment =
    typeof outcome === 'string'
      ? answerCard('bad', 'No badge there', outcome)
      : outcome && verificationSection(forVisitor(outcome));
  const main = html`<h1>Verify a badge</h1>
    ${!outcome && html`<p class="lede">Learn who issued a badge, whether it is still current, and whether its evidence bears it out.</p>`}
    <form class="ask" action="/verify">${textField('URL of the badge, its page or its picture', 'url', url, html`required type="url" placeholder="https://"`)}
      <button>Verify</button></form>${answer}`;
  return { title: 'Verify a badge', main };
}
