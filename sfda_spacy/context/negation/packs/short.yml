# A few negative words and prefixes, for recipes of published systems that had no more.
version: 1
before:
  - no|without|neither|nor|denies|denied|deny
  - negative for
  - free|absence of
not:
  - not|never
prefixes: [non, un]
scope_ends:
  - but|however|although
