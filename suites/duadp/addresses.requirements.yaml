- requirement: A client gets the same document at whichever address of the host it picks.
  cite: rfc9110#https-origins
  level: should
  checks: [duadp.document.same-everywhere]
