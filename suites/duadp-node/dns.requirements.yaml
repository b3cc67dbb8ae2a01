- requirement: In a signed zone, the chain of denials has every name and type that the zone serves.
  cite: rfc4035#nsec
  level: should
  checks: [duadp-node.dnssec.not-denied]
