- requirement: A client gets the same zone file at whichever address of the host it picks.
  cite: rfc9110#https-origins
  level: should
  checks: [agentroot.zone.same-everywhere]
