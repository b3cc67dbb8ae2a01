agentroot:
  title: AgentRoot documentation
  url: https://www.agentroot.io/docs/protocol
  sections:
    verification: Verification model
    dns-record: [DNS record, "https://www.agentroot.io/docs/protocol/dns"]
    inline: ["DNS record, inline mode", "https://www.agentroot.io/docs/protocol/dns"]
    versions: [Versions, "https://www.agentroot.io/docs/protocol/versions"]
    zone-file: [Manifests, "https://www.agentroot.io/docs/protocol/manifests"]
    record-types: [Record types, "https://www.agentroot.io/docs/protocol/records"]
    limits: [Limits, "https://www.agentroot.io/docs/limits"]
    security: [Security, "https://www.agentroot.io/docs/security"]
doma:
  title: Doma documentation, AgentRoot
  url: https://docs.doma.xyz/agentic-commerce/agentroot
  sections:
    overview: Overview
    zone-file: [Zone file reference, "https://docs.doma.xyz/agentic-commerce/agentroot/zone-file-reference"]
    publish: [Publish your own, "https://docs.doma.xyz/agentic-commerce/agentroot/publish-your-own"]
