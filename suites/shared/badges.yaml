badge-present:
  title: An entry that claims audited shows a badge
  basis: convention
  each: auditClaims
  ifNone: not-applicable
  predicate: shows-badge
  forBadge: false
  fix: Publish the "trust" snippet that the auditor gave you, or remove the claim.

badge-readable:
  title: An entry's trust_badge and badges resolve
  basis: convention
  each: badgeLinks
  ifNone: not-applicable
  predicate: stage
  options: { stage: readable }
  forBadge: false
  fix: Serve the badge at that URL, or remove the link.

badge-valid:
  title: An entry's badge is authentic, current, its own, and follows from its report
  basis: convention
  each: badges
  ifNone: not-applicable
  predicate: valid
  forBadge: false
  fix: Remove the badge, or ask the auditor for a new one.

badge-recognised:
  title: A badge is from a recognised third party
  basis: convention
  each: badges
  ifNone: not-applicable
  predicate: recognised
  forBadge: false
  fix: If you trust the issuer, audit with --auditor and its DID. A badge from the publisher itself never counts.

badge-not-ending:
  title: A badge has more than 21 days left
  basis: convention
  each: lastingBadges
  ifNone: not-applicable
  predicate: not-expired
  options: { field: validUntil, days: 21 }
  forBadge: false
  fix: Ask the auditor to renew the badge, and publish the new one.
