- id: duadp.manifest.parses
  title: An OSSA manifest is YAML
  level: must
  basis: stated
  cite: duadp#manifest
  each: manifestFiles
  ifNone: not-applicable
  predicate: stage
  options: { stage: syntax }
  fix: 'Correct the syntax. YAML is indented with spaces, and a value with ": " in it needs quotes.'

- id: duadp.manifest.shape
  title: An OSSA manifest's discovery section has the right types
  level: must
  basis: stated
  cite: duadp#manifest
  needs: [duadp.manifest.parses]
  each: manifests
  ifNone: not-applicable
  schema:
    type: object
    properties:
      enabled: { type: boolean }
      capabilities: &strings { type: array, items: { type: string } }
      protocols: *strings
      trust:
        type: object
        properties:
          level: { enum: [self-declared, verified, org-verified, audited] }
          did: { type: string, format: did }
  fix: Write "enabled" as true or false, "capabilities" and "protocols" as lists, and "trust" with a tier and a DID.

- id: duadp.manifest.members
  title: An OSSA manifest says whether discovery is on, and has no unknown members
  level: should
  basis: implied
  cite: duadp#manifest
  needs: [duadp.manifest.parses]
  each: manifests
  ifNone: not-applicable
  schema:
    required: [enabled]
    additionalProperties: false
    properties: { enabled: true, capabilities: true, protocols: true, trust: true }
  note: Every member but "enabled" is optional, so a misspelt one would otherwise go unnoticed.
  fix: Use only "enabled", "capabilities", "protocols" and "trust".

- id: duadp.manifest.agrees
  title: The published entry agrees with the OSSA manifest
  level: should
  basis: implied
  cite: duadp#manifest
  needs: [duadp.document.shape]
  each: comparisons
  ifNone: not-applicable
  predicate: agrees
  note: Runs with --manifest. The entry is found by its DID, or else by the manifest's metadata.name.
  fix: Publish the document again from the manifest, or bring the manifest up to date.
