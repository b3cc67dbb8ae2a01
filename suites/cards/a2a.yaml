- id: cards.a2a.fields
  include: a2a-card-fields
  level: must
  cite: a2a#card
  needs: [cards.file.parses]
  each: a2aCards

- id: cards.a2a.v0-3
  include: a2a-card-v0-3
  level: must
  cite: a2a-0-3#card
  needs: [cards.file.parses]
  each: a2aV03Cards

- id: cards.a2a.v1
  include: a2a-card-v1
  level: must
  cite: a2a#card
  needs: [cards.file.parses]
  each: a2aV1Cards

- id: cards.a2a.security-v0-3
  include: a2a-security-v0-3
  level: must
  cite: a2a-0-3#security
  needs: [cards.file.parses]
  each: a2aV03Cards

- id: cards.a2a.security-v1
  include: a2a-security-v1
  level: must
  cite: a2a#security
  needs: [cards.file.parses]
  each: a2aV1Cards

- id: cards.a2a.signature-header
  include: a2a-signature-header
  level: must
  cite: a2a#signing
  needs: [cards.file.parses]
  each: a2aSignatures

- id: cards.a2a.binding-name
  include: a2a-binding-name
  level: should
  cite: a2a#bindings
  needs: [cards.file.parses]
  each: a2aBindings

# An edition ignores the other's members, so they break no requirement. The same rules, on the whole card, warn of them.

- id: cards.a2a.mixed-v0-3
  include: a2a-card-v0-3
  title: A 0.3 card that lists supportedInterfaces does so as 1.0 has them
  level: should
  basis: implied
  cite: a2a#card
  needs: [cards.a2a.v0-3]
  each: a2aWholeV03Cards

- id: cards.a2a.mixed-v1
  include: a2a-card-v1
  title: A 1.0 card does not offer an extended card in the words of 0.3 alone
  level: should
  basis: implied
  cite: a2a#card
  needs: [cards.a2a.v1]
  each: a2aWholeV1Cards
  fix: Set "capabilities.extendedAgentCard", and leave out members that are null.

- id: cards.a2a.mixed-security-v0-3
  include: a2a-security-v0-3
  title: A 0.3 card does not ask for credentials in the words of 1.0 alone
  level: should
  basis: implied
  cite: a2a-0-3#security
  needs: [cards.a2a.security-v0-3]
  each: a2aWholeV03Cards

- id: cards.a2a.mixed-security-v1
  include: a2a-security-v1
  title: A 1.0 card does not ask for credentials in the words of 0.3 alone
  level: should
  basis: implied
  cite: a2a#security
  needs: [cards.a2a.security-v1]
  each: a2aWholeV1Cards
