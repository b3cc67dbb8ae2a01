- requirement: A client gets the same manifest at whichever address of the host it picks.
  cite: rfc9110#https-origins
  level: should
  checks: [duadp-node.manifest.same-everywhere]
