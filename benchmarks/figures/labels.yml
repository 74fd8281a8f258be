title: With a few labels
position: 100
tables:
  query:
    title: Conventions from labels that `query` chose
    unseen: false
    command: python -m benchmarks.corrections CORPORA --output RESULTS
    method: F1 by the number of labels, as the mean of three seeds. Labels come from three fifths of the documents, and scores from the rest. Settings were chosen on the first part, but two safeguards and the shares of `query` were set after a look at the second. The English corpora start from the built-in rules, as `rules-only` does. German starts from the built-in source model before it is adapted, and has under 400 labels. `query` draws one sheet from the start.
    credits: 'Labels: the NegEx test kit (Chapman et al.), Chia (Kury et al. 2020), PHEE (Sun et al. 2022), E3C (FBK), BioNLP 2013 Cancer Genetics and Ex4CDS (Roller et al. 2022).'
    table:
    - [Corpus and flag, '0', '25', '50', '100', '400', All]
    - ['hospital-notes, negated', '0.986', '0.986', '0.986', '0.986', '0.986', '0.986']
    - ['hospital-notes, hypothetical', '0.000', '0.000', '0.000', '0.000', '0.000', '0.000']
    - ['hospital-notes, historical', '0.901', '0.901', '0.901', '0.901', '0.901', '0.901']
    - ['chia, negated', '0.598', '0.598', '0.598', '0.598', '0.651', '0.698']
    - ['phee, negated', '0.500', '0.500', '0.500', '0.500', '0.500', '0.500']
    - ['phee, uncertain', '0.623', '0.623', '0.623', '0.623', '0.623', '0.612']
    - ['case-reports, negated', '0.857', '0.857', '0.857', '0.857', '0.848', '0.857']
    - ['case-reports, uncertain', '0.421', '0.421', '0.421', '0.421', '0.421', '0.421']
    - ['abstracts, negated', '0.423', '0.423', '0.423', '0.423', '0.423', '0.423']
    - ['abstracts, uncertain', '0.211', '0.216', '0.211', '0.227', '0.211', '0.211']
    - ['ex4cds-de, negated', '0.808', '0.808', '0.808', '0.808', '0.808', '0.808']
    - ['ex4cds-de, uncertain', '0.321', '0.321', '0.321', '0.321', '0.393', '0.393']
    - ['ex4cds-de, historical', '0.603', '0.603', '0.616', '0.603', '0.603', '0.603']
    - [Mean, '0.558', '0.558', '0.559', '0.559', '0.567', '0.570']
  random:
    title: Conventions from random labels
    unseen: false
    command: python -m benchmarks.corrections CORPORA --output RESULTS
    method: As above.
    table:
    - [Corpus and flag, '0', '25', '50', '100', '300', '400', All]
    - ['hospital-notes, negated', '0.986', '0.986', '0.986', '0.986', '0.986', '0.986', '0.986']
    - ['hospital-notes, hypothetical', '0.000', '0.000', '0.000', '0.000', '0.000', '0.000', '0.000']
    - ['hospital-notes, historical', '0.901', '0.901', '0.901', '0.901', '0.901', '0.901', '0.901']
    - ['chia, negated', '0.598', '0.598', '0.598', '0.598', '0.598', '0.648', '0.698']
    - ['phee, negated', '0.500', '0.500', '0.500', '0.500', '0.500', '0.500', '0.500']
    - ['phee, uncertain', '0.623', '0.623', '0.623', '0.623', '0.623', '0.623', '0.612']
    - ['case-reports, negated', '0.857', '0.857', '0.857', '0.857', '0.857', '0.857', '0.857']
    - ['case-reports, uncertain', '0.421', '0.421', '0.421', '0.421', '0.421', '0.421', '0.421']
    - ['abstracts, negated', '0.423', '0.423', '0.423', '0.423', '0.423', '0.423', '0.423']
    - ['abstracts, uncertain', '0.211', '0.211', '0.211', '0.211', '0.205', '0.211', '0.211']
    - ['ex4cds-de, negated', '0.808', '0.808', '0.808', '0.808', '0.808', '0.808', '0.808']
    - ['ex4cds-de, uncertain', '0.321', '0.321', '0.321', '0.321', '0.393', '0.393', '0.393']
    - ['ex4cds-de, historical', '0.603', '0.603', '0.603', '0.603', '0.603', '0.603', '0.603']
    - [Mean, '0.558', '0.558', '0.558', '0.558', '0.563', '0.567', '0.570']
  wrong:
    title: Twenty corrections and no confirmation
    unseen: false
    command: python -m benchmarks.corrections CORPORA --output RESULTS
    method: Answers in the scored documents that became right and wrong, after 20 random wrong rows of the other documents were corrected. The mean of three seeds, over the flags that are labelled.
    table:
    - [Corpus, Mended, Spoilt]
    - [hospital-notes, '0.0', '0.0']
    - [chia, '15.3', '3.7']
    - [phee, '0.0', '0.0']
    - [case-reports, '0.0', '0.0']
    - [abstracts, '0.0', '0.0']
    - [ex4cds-de, '1.0', '0.0']
  model:
    title: With a model trained on the labels
    unseen: false
    command: python -m benchmarks.corrections CORPORA --output RESULTS --train
    method: F1 after the default recipe's steps for labels, on the built-in source model and without its steps for unlabelled text. It has all the labels. A corpus without a row was not run.
    table:
    - [Corpus and flag, No labels, Conventions, And the model, Model kept]
    - ['phee, negated', '0.500', '0.500', '0.500', 1 of 1 seeds]
    - ['phee, uncertain', '0.623', '0.612', '0.674', 1 of 1 seeds]
