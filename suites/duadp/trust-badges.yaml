- id: duadp.badge.present
  include: badge-present
  level: must
  basis: stated
  cite: duadp#tier-3
  needs: [duadp.trust.level]
  fix: Publish the "trust" snippet that the auditor gave you, or claim org-verified.

- id: duadp.badge.readable
  include: badge-readable
  title: Each item of badges leads to a credential
  level: should
  cite: duadp#tier-3
  needs: [duadp.document.parses]
  where: { via: badges }
  fix: Embed the badge as "credential", or give a "credential" or "evidence" URL that serves it.

- id: duadp.badge.authentic
  title: A badge is signed by its issuer
  level: must
  basis: implied
  cite: duadp#tier-3
  needs: [duadp.document.parses]
  each: badges
  where: { decides: true }
  ifNone: not-applicable
  predicate: stage
  options: { stage: authentic }
  forBadge: false
  fix: Publish the badge exactly as it was issued.

- id: duadp.badge.subject
  title: A badge was issued for this agent at this domain
  level: must
  basis: implied
  cite: duadp#tier-3
  needs: [duadp.document.parses]
  each: badges
  where: { decides: true }
  ifNone: not-applicable
  predicate: own-badge
  forBadge: false
  fix: Remove the badge, and have this agent audited.

- id: duadp.badge.current
  title: A badge is in date, not revoked, and covers the entry as it stands
  level: must
  basis: implied
  cite: duadp#tier-3
  needs: [duadp.document.parses]
  each: badges
  where: { decides: true }
  ifNone: not-applicable
  predicate: stage
  options: { stage: current }
  forBadge: false
  note: A staging badge counts only in a staging run. A status list that cannot be read leaves it inconclusive.
  fix: Ask the auditor for a new badge, and claim org-verified until you have it.

- id: duadp.badge.supported
  title: A badge follows from the signed report that it names
  level: must
  basis: implied
  cite: duadp#tier-3
  needs: [duadp.document.parses]
  each: badges
  where: { decides: true }
  ifNone: not-applicable
  predicate: stage
  options: { stage: supported }
  forBadge: false
  note: The report is fetched, its signature checked and its evidence replayed. One that cannot be read leaves it inconclusive.
  fix: Ask the auditor to serve the signed report at the URL in the badge, or for a new badge.

- id: duadp.badge.others-valid
  include: badge-valid
  title: A badge that no claim rests on is valid too
  level: should
  cite: duadp#tier-3
  needs: [duadp.document.parses]
  where: { decides: false }
  fix: Remove the badge.

- id: duadp.badge.recognised
  include: badge-recognised
  level: should
  basis: stated
  cite: duadp#tier-3
  needs: [duadp.document.parses]

- id: duadp.badge.not-ending
  include: badge-not-ending
  level: should
  cite: duadp#tier-3
  needs: [duadp.document.parses]
