assay-badges:
  title: agent-assay, docs/badges.md
  sections:
    publishing: Publishing a badge
