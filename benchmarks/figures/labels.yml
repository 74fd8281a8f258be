title: With a few labels
position: 100
tables:
  conventions:
    title: Conventions learnt from labels
    unseen: false
    command: python -m benchmarks.learning CORPORA --output RESULTS
    method: Negation F1 on one half of the target, with labels from the other half. `rules-and-labels` is `rules-only` with all of those labels, and no model. An AMD EPYC, in bfloat16; English sources are distilroberta-base.
    credits: 'Labels: NUBes, E3C, NegEx, BioNLP 2013 Cancer Genetics and SemEval-2021 Task 10.'
    table:
    - [Source → target, '`rules-only`', '`default`', '`all-labels`', '`rules-and-labels`']
    - [hospital-notes → case-reports, '0.805', '0.805', '0.795', '0.795']
    - [hospital-notes → abstracts, '0.565', '0.565', '0.639', '0.640']
