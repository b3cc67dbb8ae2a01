badge-not-ending:
  title: A badge has more than 21 days left
  basis: convention
  each: lastingBadges
  ifNone: not-applicable
  predicate: not-expired
  options: { field: validUntil, days: 21 }
  forBadge: false
  fix: Ask the auditor to renew the badge, and publish the new one.
