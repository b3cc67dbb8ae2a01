- id: duadp-node.badge.present
  include: badge-present
  level: should
  cite: assay-badges#publishing
  needs: [duadp-node.resource.shape]
  note: A DUADP node has no badges. They are this suite's convention, so none of these checks is a must.
  fix: Add the "trust" snippet that the auditor gave you and sign the resource again, or remove the claim.

- id: duadp-node.badge.readable
  include: badge-readable
  level: should
  cite: assay-badges#publishing
  needs: [duadp-node.resource.shape]

- id: duadp-node.badge.valid
  include: badge-valid
  level: should
  cite: assay-badges#publishing
  needs: [duadp-node.resource.shape]

- id: duadp-node.badge.recognised
  include: badge-recognised
  level: should
  cite: assay-badges#publishing
  needs: [duadp-node.resource.shape]

- id: duadp-node.badge.not-ending
  include: badge-not-ending
  level: should
  cite: assay-badges#publishing
  needs: [duadp-node.resource.shape]
