- requirement: A record that claims to be audited shows a valid badge from a recognised third party.
  cite: assay-badges#publishing
  level: should
  checks: [agentroot.badge.present, agentroot.badge.readable, agentroot.badge.valid, agentroot.badge.recognised]

- requirement: A badge is renewed before it ends.
  cite: assay-badges#publishing
  level: should
  checks: [agentroot.badge.not-ending]
