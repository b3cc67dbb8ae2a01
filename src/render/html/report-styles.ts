/** The parts of an audit report. */
export const REPORT_STYLES = `
.audit + .audit, .overview + .audit { margin-top: 4rem; padding-top: 3rem; border-top: 2px solid var(--line); }
.audit h1 { margin: 0.25rem 0 0.375rem; }
.verdict { margin-top: 1.5rem; overflow: hidden; }
.verdict-head { display: flex; align-items: center; gap: 1rem; padding: 1.25rem; background: var(--tint); }
.verdict-head strong { display: block; color: var(--tone); font-size: 1.5rem; line-height: 1.2; }
.disc { display: grid; place-items: center; flex: none; width: 2em; height: 2em; border-radius: 50%; background: var(--tone); color: var(--card); }
.verdict-head .disc { font-size: 1.5rem; }
.verdict-head .pill { margin-left: 0.25rem; border: 1px solid; vertical-align: 0.25em; }
.first-step { padding: 1rem 1.25rem 1.125rem; }
.first-step .headline { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 4; margin: 0.125rem 0; overflow: hidden; font-size: 1.0625rem; font-weight: 600; line-height: 1.4; }
.remedy { margin-top: 0.625rem; padding: 0.625rem 0.875rem; border-radius: 0.5rem; background: var(--sunk); }
.remedy > b { margin-right: 0.375rem; }
:is(.verdict-head, .remedy, .advice) code { display: inline-block; }
:is(.remedy, .advice) code { padding: 0 0.25rem; border: 1px solid var(--line); border-radius: 0.25rem; background: var(--card); }
.first-step + .tally { border-top: 1px solid var(--line); }
.tally { padding: 0.875rem 1.25rem; font-size: 0.8125rem; }
.tally ul { display: flex; flex-wrap: wrap; gap: 0.5rem 2.25rem; padding: 0; list-style: none; }
.tally p { margin-top: 0.5rem; color: var(--soft); }
.tally li, .tally a { color: var(--soft); }
.tally a { text-decoration: none; }
.tally a span { text-decoration: underline; }
.tally b { display: block; color: var(--tone); font-size: 1.25rem; line-height: 1.3; }

.agents th .soft { margin-left: 0.25rem; font-size: 0.8125rem; }
@media (min-width: 40.01rem) { .agents td { width: 10.5rem; } }
.agents th strong { font-weight: 600; }
.agents .short { display: block; color: var(--warn); font-size: 0.75rem; }
.agents tbody .why { padding-top: 0; border-top: 0; }
.agents .why td { flex: 1; padding-top: 0; }
.why .notice { margin: 0; color: var(--ink); }
.past { color: var(--bad); font-weight: 600; }
.tier-key { display: grid; grid-template-columns: repeat(auto-fit, minmax(13rem, 1fr)); gap: 0.5rem 1.5rem; padding: 0.75rem 1rem; border-top: 1px solid var(--line); border-radius: 0 0 0.625rem 0.625rem; background: var(--page); font-size: 0.8125rem; }
.tier-key dd { color: var(--soft); }
.more > summary { padding: 0.625rem 1rem; color: var(--link); font-size: 0.875rem; }
table + .more, .more > p { border-top: 1px solid var(--line); }
.more > p { padding: 0.625rem 1rem; }

.profile-head { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.25rem 0.75rem; }
.profile-head .soft { margin-left: auto; font-size: 0.8125rem; }
.chain { display: grid; grid-template-columns: 1fr 1.35fr 1fr 0.8fr; margin-top: 1.125rem; padding: 0; list-style: none; }
.chain li { position: relative; min-width: 0; padding-right: 1rem; }
.chain .disc { position: relative; margin-bottom: 0.5rem; border: 2px solid var(--tone); background: var(--tint); color: var(--tone); font-size: 1.375rem; }
.chain .disc > .icon { stroke-width: 1.75; }
.chain .disc .disc { position: absolute; right: -0.4rem; bottom: -0.25rem; width: 1.25rem; height: 1.25rem; margin: 0; border-color: var(--card); background: var(--tone); color: var(--card); font-size: 0.6875rem; }
.chain .disc .disc > .icon { stroke-width: 3.5; }
.chain .tone-quiet > .disc { border-style: dashed; background: none; }
.chain li:not(:last-child)::before { content: ""; position: absolute; top: calc(1.375rem - 1px); left: 3.5rem; right: 0.75rem; border: 0 dashed var(--line); border-top-width: 2px; }
.chain li.joined::before { border-style: solid; border-color: var(--good); }
.chain strong { display: block; color: var(--tone); font-weight: 600; }
.chain strong a { color: inherit; }
.profile > .rows { margin-top: 1rem; border-top: 1px solid var(--line); color: var(--soft); font-size: 0.8125rem; }
.profile > .rows > li { padding: 0.5rem 0 0; border: 0; }

.issue { scroll-margin-top: 1rem; }
.spot { scroll-margin-top: 8rem; }
.spot:target { outline: 2px solid var(--tone); outline-offset: 0.25rem; border-radius: 0.125rem; }
.issue:target { outline: 2px solid var(--tone); }
.issue-head { display: flex; gap: 0.75rem; align-items: flex-start; }
.issue-head .disc { margin-top: 0.0625rem; font-size: 0.6875rem; }
.issue-head .icon { stroke-width: 3.5; }
.issue-body { margin-left: 2.125rem; }
.statement { margin-top: 0.875rem; }
.statement + .statement { padding-top: 0.875rem; border-top: 1px solid var(--line); }
.statement > p { margin-bottom: 0.375rem; }
.fold > .spot { margin: 0.5rem 0 0.5rem 0.25rem; padding-left: 0.875rem; border-left: 2px solid var(--line); }
.spot > .fold { margin-top: 0.25rem; }
.statement dd code { display: block; }
.advice { margin-top: 0.875rem; padding: 0.75rem 1rem; border-radius: 0.5rem; background: var(--sunk); grid-template-columns: 4.5rem minmax(0, 1fr); }
.advice dd + dt + dd { font-size: 0.8125rem; }
.fold { margin-top: 0.5rem; }
.fold > summary { width: fit-content; padding: 0.125rem 0; color: var(--link); font-size: 0.8125rem; }
.fold > ul { padding-left: 1.125rem; color: var(--soft); font-size: 0.8125rem; }

.exchange { margin-top: 0.5rem; border: 1px solid var(--line); border-radius: 0.5rem; background: var(--page); overflow: hidden; }
.exchange > * { padding: 0.625rem 0.75rem; }
.exchange > * + * { border-top: 1px solid var(--line); }
.exchange pre, .exchange p { font-size: 0.75rem; }
.exchange .source { padding: 0.5rem 0; }
.source > * { display: block; padding: 0 0.75rem 0 3.75rem; background: none; color: inherit; }
.source > ::before { content: attr(data-line); display: inline-block; width: 3.75rem; margin-left: -3.75rem; padding-right: 0.875rem; color: var(--soft); text-align: right; }
.source .at-fault { box-shadow: inset 3px 0 var(--warn); }
.source mark { border-radius: 0.125rem; outline: 1px solid var(--warn); background: var(--warn-tint); color: inherit; font-weight: 600; }
.asked { margin-top: 0.5rem; border: 1px solid var(--line); border-radius: 0.5rem; }
.asked > * { padding: 0.375rem 0.75rem; }
.asked code { font-size: 0.75rem; }
.rows summary .soft { margin-left: 0.5rem; font-size: 0.8125rem; }
.listing > summary { padding: 0.75rem 1rem; }
.listing > summary .soft { margin-left: 0.5rem; font-size: 0.8125rem; }
.listing > .rows, .listing > table { border-top: 1px solid var(--line); }
.near { margin: 0 0 0.75rem; }
.skipped .fold { margin: 0; }
.colophon { margin-top: 1rem; color: var(--soft); font-size: 0.8125rem; }

@media screen and (max-width: 40rem) {
  .verdict-head, .first-step, .tally, .tier-key { padding: 0.875rem; }
  .verdict-head .disc { font-size: 1.125rem; }
  .first-step .headline { font-size: 1rem; }
  .tally ul { gap: 0.125rem 1rem; }
  .tally b { display: inline; font-size: 1rem; }
  .issue-body { margin-left: 0; }
  .advice { grid-template-columns: minmax(0, 1fr); }
  .profile-head .soft { flex-basis: 100%; }
  .chain { display: block; }
  .chain li { min-height: 4.25rem; padding: 0 0 0.875rem 3.875rem; }
  .chain li:last-child { min-height: 2.75rem; padding-bottom: 0; }
  .chain li > .disc { position: absolute; left: 0; }
  .chain li:not(:last-child)::before { inset: 3.125rem auto 0.25rem calc(1.375rem - 1px); border-width: 0 0 0 2px; }
  .listing > summary .soft { display: block; margin: 0; }
}
@media print {
  .verdict, .listing:not([open]), .profile, .spot, .advice, .issue.brief { break-inside: avoid; }
  .agents tr:has(+ .why) { break-after: avoid; }
  .issue-head { break-inside: avoid; break-after: avoid; }
  .audit + .audit { break-before: page; margin: 0; padding: 0; border: 0; }
  .prints::details-content { content-visibility: visible; }
  .audit summary { list-style: none; color: inherit; }
  .skipped ul { columns: 2; column-gap: 2rem; }
  .advice a[href]::after { content: " " attr(href); color: var(--soft); }
}
`;
