title: Time
position: 50
tables:
  values:
    title: Values in news
    unseen: false
    command: python -m benchmarks.time.timeml TimeBank AQUAINT te3-platinum --record
    method: Whole expressions against TIMEX3 tags. A relaxed match is any overlap, and value accuracy is the share of relaxed matches with the same string. The last column takes 1949-XX for 1949 and 2000-W7 for 2000-W07. The value rules were written on two thirds of TimeBank and AQUAINT, and without te3-platinum. The entity rules, and some word lists of the value rules saw documents of all three.
    credits: 'Labels: TempEval-3.'
    table:
    - [Corpus, Expressions, Relaxed F1, Strict F1, Value accuracy, In any notation]
    - ['TimeBank, unread third', '463', '0.936', '0.877', '0.848', '0.848']
    - ['TimeBank, all', '1,243', '0.933', '0.879', '0.861', '0.864']
    - ['AQUAINT, unread third', '150', '0.937', '0.867', '0.845', '0.865']
    - ['AQUAINT, all', '579', '0.936', '0.817', '0.801', '0.845']
    - ['te3-platinum, all', '138', '0.931', '0.859', '0.884', '0.884']
  suite:
    title: Values in a test suite for chat assistants
    unseen: true
    command: python -m benchmarks.time.suite recognizers.jsonl --record
    method: A value is right if it is any reading that the suite allows. The rules were written on five sixths of the file. Many of the wrong values follow a [note's sense](../tasks/time.md#conventions) where the suite has another convention.
    credits: 'Labels: Microsoft''s Recognizers-Text.'
    table:
    - [Part, Expressions, Right, Stated and wrong, 'Wrong, not marked approximate', No value]
    - [Unread sixth, '91', '0.780', '0.143', '0.077', '0.077']
    - [All, '494', '0.836', '0.081', '0.030', '0.083']
    headline:
    - [Job and test data, Rules alone, sfda_spacy]
    - ['Time values right: unread tests of Recognizers-Text', '0.780', '0.780']
  links:
    title: SCATE's entities and links, by rules
    unseen: false
    command: python -m benchmarks.time.scate time/ timeml/ --record
    method: Entity F1 is the `<span>` row of anaforatools on files with links. These labels have no properties, so the links cannot be scored against them. Instead they are checked against SCATE's schema, and timenorm-py evaluates those of each TimeML date. A bare *Friday* is not placed, as SCATE would need an operator that no word expresses.
    credits: 'Labels: SemEval-2021 Task 10, TempEval-3.'
    table:
    - [Corpus, Entity F1, Valid properties, Dates that links place, 'Of those, right']
    - [news, '0.927', '0.995', '', '']
    - [food-security, '0.947', '0.922', '', '']
    - ['TimeML, unread third', '', '', '0.364', '0.962']
