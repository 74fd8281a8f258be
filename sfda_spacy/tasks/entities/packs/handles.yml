# Every @-handle is a person. Corpora disagree on that, so it is not the default.
version: 1
patterns:
  PER: '(?<![\w.])@ ?\w*[^\W\d]\w*'
