- requirement: A resource that claims to be audited shows a valid badge from a recognised third party.
  cite: assay-badges#publishing
  level: should
  checks: [duadp-node.badge.present, duadp-node.badge.readable, duadp-node.badge.valid, duadp-node.badge.recognised]

- requirement: A badge is renewed before it ends.
  cite: assay-badges#publishing
  level: should
  checks: [duadp-node.badge.not-ending]
