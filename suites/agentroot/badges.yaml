- id: agentroot.badge.present
  include: badge-present
  level: should
  cite: assay-badges#publishing
  note: AgentRoot has no badges. They are this suite's convention, so none of these checks is a must.

- id: agentroot.badge.readable
  include: badge-readable
  level: should
  cite: assay-badges#publishing

- id: agentroot.badge.valid
  include: badge-valid
  level: should
  cite: assay-badges#publishing

- id: agentroot.badge.recognised
  include: badge-recognised
  level: should
  cite: assay-badges#publishing

- id: agentroot.badge.not-ending
  include: badge-not-ending
  level: should
  cite: assay-badges#publishing
