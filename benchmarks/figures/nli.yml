title: Inference
position: 70
tables:
  equate:
    title: EQUATE, pairs not read while the rules were written
    unseen: true
    command: python -m benchmarks.nli CORPORA --output RESULTS
    method: Accuracy, one seed, with cross-encoder/nli-deberta-v3-xsmall as the source model. Where a set has two labels, it is entailment against the rest. One pipeline serves all five, adapted on their pairs without labels. The sets are parts of EQUATE's, with 45, 241, 67, 239, 180 pairs, so the first and third are uncertain by about 0.12. StressTest and AWPNLI are generated, and far more regular than real text. On the three natural sets the gains are within that noise. The rules include the pack `sfda.nli.news.v1`, which only `q-reas` names by default. Without it the mean of `rules-only` is 0.751, and `default` has not been run.
    credits: 'Labels: EQUATE (Ravichander et al. 2019).'
    table:
    - [System, RTE-Quant, NewsNLI, RedditNLI, StressTest, AWPNLI, Mean]
    - [q-reas, '0.644', '0.577', '0.612', '0.636', '0.739', '0.642']
    - [rules-only, '0.578', '0.718', '0.582', '0.958', '0.939', '0.755']
    - [source-only, '0.644', '0.730', '0.522', '0.573', '0.489', '0.592']
    - [default, '0.689', '0.730', '0.537', '0.979', '0.939', '0.775']
    headline:
    - [Job and test data, Source model, Rules alone, sfda_spacy]
    - ['Inference accuracy: mean of EQUATE''s five sets', '0.592', '0.755', '0.775']
  equate-all:
    title: EQUATE, with the pairs that were read
    unseen: false
    command: python -m benchmarks.nli CORPORA --output RESULTS
    method: As above, on half of each of EQUATE's sets, or 500 pairs of StressTest. The published row is from Table 5.16 of Naik (2022), on the whole sets.
    credits: 'Labels: EQUATE (Ravichander et al. 2019).'
    table:
    - [System, RTE-Quant, NewsNLI, RedditNLI, StressTest, AWPNLI, Mean]
    - ['Q-REAS, as published', '0.566', '0.611', '0.508', '0.633', '0.715', '0.607']
    - [q-reas, '0.590', '0.595', '0.645', '0.660', '0.745', '0.647']
    - [rules-only, '0.627', '0.718', '0.653', '0.962', '0.961', '0.784']
    - [source-only, '0.711', '0.743', '0.556', '0.550', '0.490', '0.610']
    - [default, '0.735', '0.737', '0.613', '0.974', '0.964', '0.804']
  stress:
    title: The six stress tests
    unseen: true
    command: python -m benchmarks.nli CORPORA --output RESULTS
    method: The share passed in `sfda stress`, made from a sample of the unread pairs of all five sets with their labels. The default is trained on pairs of the numerical test's kind.
    credits: 'Labels: EQUATE (Ravichander et al. 2019).'
    table:
    - [Test, Examples, source-only, default]
    - [Antonymy, '83', '1.000', '1.000']
    - [Numerical reasoning, '100', '0.480', '1.000']
    - [Length mismatch, '100', '0.530', '0.790']
    - [Negation, '100', '0.370', '0.480']
    - [Word overlap, '100', '0.360', '0.580']
    - [Spelling error, '100', '0.530', '0.670']
  speed:
    title: Speed of the reasoners
    unseen: true
    command: python -m benchmarks.nli CORPORA --output RESULTS
    method: Pairs a CPU second on one core, over all the pairs. The first pass also solves the ILP for each new combination of types.
    credits: 'Labels: EQUATE (Ravichander et al. 2019).'
    table:
    - [Recipe, First pass, Second pass]
    - [q-reas, '593', '2,924']
    - [rules-only, '1,797', '1,647']
