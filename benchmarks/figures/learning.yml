title: Adapting without labels
position: 10
tables:
  default:
    title: English
    unseen: false
    command: python -m benchmarks.learning CORPORA --output RESULTS
    method: 'F1 on the half of the documents that was held out while settings were chosen. Adaptation reads the whole corpus without labels. A figure is one run, or the mean of as many seeds as its brackets say, and a recipe without a figure was not run. The written rules were made with these corpora at hand. Those for food-security include the pack `sfda.time.agriculture.v1`, which is not a default: without it, expect less. An AMD EPYC, in bfloat16; English sources are distilroberta-base.'
    credits: 'Labels: NUBes, E3C, NegEx, BioNLP 2013 Cancer Genetics and SemEval-2021 Task 10.'
    table:
    - [Source → target, '`source-only`', '`rules-only`', '`rule-free`', '`default`', Whole corpus, Calibration error]
    - [hospital-notes → case-reports, '0.738', '0.805', 0.772 (2), '0.805', 0.827 → 0.872, '0.015']
    - [abstracts → hospital-notes, '0.724', '0.977', 0.809 (2), '0.977', 0.678 → 0.988, '0.011']
    - [hospital-notes → abstracts, '0.443', '0.565', '0.437', '0.565', 0.315 → 0.494, '0.026']
    - [news → food-security, '0.794', '0.966', '0.823', '0.980', 0.811 → 0.970, '0.024']
    headline:
    - [Job and test data, Source model, Rules alone, sfda_spacy]
    - ['Time F1: news → food-security', '0.794', '0.966', '0.980']
    - ['Negation F1: hospital-notes → case-reports', '0.738', '0.805', '0.805']
  languages:
    title: Negation in other languages, from English labels
    unseen: true
    command: python -m benchmarks.learning CORPORA --output RESULTS
    method: F1 on the half of the documents that was held out while settings were chosen. Adaptation reads the whole corpus without labels. A figure is one run, or the mean of as many seeds as its brackets say, and a recipe without a figure was not run. The source is a multilingual MiniLM trained on hospital-notes. *plain* is trained as plain transformers would, with untrained markers and no repeats of the rare label, and is weaker than what `sfda train` makes. An AMD EPYC, in bfloat16; English sources are distilroberta-base.
    credits: 'Labels: NUBes, E3C, NegEx, BioNLP 2013 Cancer Genetics and SemEval-2021 Task 10.'
    table:
    - [Source → target, '`source-only`', '`rules-only`', '`default`', Whole corpus, Calibration error]
    - [plain → nubes-es, '0.845', '0.701', 0.944 (3), 0.827 → 0.940, '0.022']
    - [plain → e3c-es, '0.647', '0.480', 0.850 (3), 0.667 → 0.874, '0.016']
    - [plain → e3c-fr, '0.648', '0.303', 0.934 (3), 0.654 → 0.931, '0.007']
    headline:
    - [Job and test data, Source model, Rules alone, sfda_spacy]
    - ['Negation F1: English → Spanish hospital notes', '0.845', '0.701', '0.944']
    - ['Negation F1: English → French case reports', '0.648', '0.303', '0.934']
  ablation:
    title: What each step adds
    unseen: false
    command: python -m benchmarks.learning CORPORA --output RESULTS
    method: F1 on the whole corpus, of `default` with one thing changed. An empty cell was not run, and neither was a change without a column. An AMD EPYC, in bfloat16; English sources are distilroberta-base.
    credits: 'Labels: NUBes, E3C, NegEx, BioNLP 2013 Cancer Genetics and SemEval-2021 Task 10.'
    table:
    - [Source → target, '`source-only`', '`default`', '`no-training`']
    - [plain → nubes-es, '0.827', 0.940 (3), '0.937']
    - [plain → e3c-es, '0.667', 0.874 (3), '0.867']
    - [plain → e3c-fr, '0.654', 0.931 (3), '0.902']
    - [hospital-notes → case-reports, '0.827', '0.872', '0.872']
    - [abstracts → hospital-notes, '0.678', '0.988', '0.988']
    - [hospital-notes → abstracts, '0.315', '0.494', '0.494']
