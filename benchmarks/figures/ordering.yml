title: Ordering and timelines
position: 90
tables:
  news:
    title: Distant pairs in news
    unseen: true
    command: python benchmarks/ordering.py TimeBank TimebankDense.T3.txt TDDiscourse --work ordering-work
    method: 'Micro F1 on the nine test documents, at one seed. Every pair is answered, whereas Naik''s thesis leaves out the 5% that are more than 15 sentences apart. Settings were chosen on the development splits. Adapting without labels gains nothing here: the head judges single events, so it already carries over from near pairs to distant ones. The solver, the hinge loss and time cues each move F1 by less than 0.02, and the solver makes every triple transitive.'
    credits: 'Labels: TDDiscourse and TimeBank-Dense.'
    table:
    - [Trained on, Test, roberta-base (95% interval by document), distilroberta-base, Majority, Thesis]
    - [Its own training split, TDD-Auto, 0.681 (0.64 to 0.78), '0.634', '0.335', '0.518']
    - ['', TDD-Man, 0.422 (0.36 to 0.47), '0.447', '0.381', 0.371 (its majority)]
    - [TimeBank-Dense, TDD-Auto, 0.603 (0.55 to 0.75), '0.575', '0.335', '0.187']
    - ['', TDD-Man, 0.374 (0.30 to 0.45), '0.367', '0.381', '0.076']
    - ['The same, adapted on the unlabelled training documents', TDD-Auto, 0.595 (0.53 to 0.74), '0.575', '0.335', '']
    - ['', TDD-Man, 0.373 (0.30 to 0.45), '0.365', '0.381', '']
    - ['The same, adapted with TDD-Auto''s labels', TDD-Auto, 0.691 (0.65 to 0.78), '0.631', '0.335', '0.423']
    - ['', TDD-Man, 0.380 (0.30 to 0.47), '0.371', '0.381', '0.178']
    headline:
    - [Job and test data, Other, sfda_spacy]
    - ['Ordering F1: TDD-Auto', 0.335 (commonest label), '0.681']
    - ['Ordering F1: TDD-Man', 0.381 (commonest label), '0.422']
  clinical:
    title: Order in case reports
    unseen: true
    command: python benchmarks/ordering_clinical.py PIPELINE E3C-Corpus/data_annotation/English/layer1
    method: The narrative weight was chosen on 18 case reports, and the other 18 are scored. A pair counts if its label follows from the `BEFORE`, `CONTAINS` and `SIMULTANEOUS` links between events. The model is roberta-base, trained on TimeBank-Dense and adapted with TDD-Auto's labels. Of the 961 pairs with another label than `before`, the default gets 13.5%.
    credits: 'Labels: E3C.'
    table:
    - [Share of pairs with the right label, 'E3C: 3,424 pairs (95% interval by document)', '2,744 across sentences', 680 in one sentence, Before and after mixed up]
    - [The model and dates (`--narrative-weight 0`), 0.426 (0.37 to 0.47), '0.489', '0.172', '0.216']
    - [The order of the text alone, 0.719 (0.57 to 0.83), '0.864', '0.137', '0.029']
    - [Both (the default), 0.747 (0.62 to 0.84), '0.865', '0.269', '0.024']
