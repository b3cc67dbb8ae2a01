- id: duadp-node.badge.present
  title: A resource that claims audited shows a badge
  level: should
  basis: convention
  cite: assay-badges#publishing
  needs: [duadp-node.resource.shape]
  each: auditClaims
  ifNone: not-applicable
  predicate: stage
  options: { stage: badged }
  forBadge: false
  note: A DUADP node has no badges. They are this suite's convention, so none of these checks is a must.
  fix: Add the "trust" snippet that the auditor gave you and sign the resource again, or remove the claim.

- id: duadp-node.badge.readable
  title: A resource's trust_badge and badges resolve
  level: should
  basis: convention
  cite: assay-badges#publishing
  needs: [duadp-node.resource.shape]
  each: badgeLinks
  ifNone: not-applicable
  predicate: stage
  options: { stage: readable }
  forBadge: false
  fix: Serve the badge at that URL, or remove the link.

- id: duadp-node.badge.valid
  title: A resource's badge is authentic, current, its own, and follows from its report
  level: should
  basis: convention
  cite: assay-badges#publishing
  needs: [duadp-node.resource.shape]
  each: badges
  ifNone: not-applicable
  predicate: stage
  options: { stage: valid }
  forBadge: false
  fix: Remove the badge, or ask the auditor for a new one.

- id: duadp-node.badge.recognised
  title: A resource's badge is from a recognised third party
  level: should
  basis: convention
  cite: assay-badges#publishing
  needs: [duadp-node.resource.shape]
  each: badges
  ifNone: not-applicable
  predicate: stage
  options: { stage: recognised }
  forBadge: false
  fix: If you trust the issuer, audit with --auditor and its DID. A badge from the publisher itself never counts.

- id: duadp-node.badge.not-ending
  include: badge-not-ending
  level: should
  cite: assay-badges#publishing
  needs: [duadp-node.resource.shape]
