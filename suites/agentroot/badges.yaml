- id: agentroot.badge.present
  title: A record that claims audited shows a badge
  level: should
  basis: convention
  cite: assay-badges#publishing
  each: auditClaims
  ifNone: not-applicable
  predicate: stage
  options: { stage: badged }
  forBadge: false
  note: AgentRoot has no badges. They are this suite's convention, so none of these checks is a must.
  fix: Publish the "trust" snippet that the auditor gave you, or remove the claim.

- id: agentroot.badge.readable
  title: A record's trust_badge and badges resolve
  level: should
  basis: convention
  cite: assay-badges#publishing
  each: badgeLinks
  ifNone: not-applicable
  predicate: stage
  options: { stage: readable }
  forBadge: false
  fix: Serve the badge at that URL, or remove the link.

- id: agentroot.badge.valid
  title: A record's badge is authentic, current, its own, and follows from its report
  level: should
  basis: convention
  cite: assay-badges#publishing
  each: badges
  ifNone: not-applicable
  predicate: stage
  options: { stage: valid }
  forBadge: false
  fix: Remove the badge, or ask the auditor for a new one.

- id: agentroot.badge.recognised
  title: A record's badge is from a recognised third party
  level: should
  basis: convention
  cite: assay-badges#publishing
  each: badges
  ifNone: not-applicable
  predicate: stage
  options: { stage: recognised }
  forBadge: false
  fix: If you trust the issuer, audit with --auditor and its DID. A badge from the publisher itself never counts.

- id: agentroot.badge.not-ending
  include: badge-not-ending
  level: should
  cite: assay-badges#publishing
