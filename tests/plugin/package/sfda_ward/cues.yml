version: 1
before:
  - innocent of
