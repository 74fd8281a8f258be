title: Adapting without labels, in English
position: 10
tables:
  default:
    title: English
    unseen: false
    command: python -m benchmarks.learning CORPORA --output RESULTS
    method: 'F1 on the half of the documents that was held out while settings were chosen. Adaptation reads the whole corpus without labels. A figure is one run, or the mean of as many seeds as its brackets say, and a recipe without a figure was not run. The written rules were made with these corpora at hand. Those for food-security include the pack `sfda.time.agriculture.v1`, which is not a default: without it, expect less. An AMD EPYC, in bfloat16; English sources are distilroberta-base.'
    credits: 'Labels: SemEval-2021 Task 10.'
    table:
    - [Source → target, '`source-only`', '`rules-only`', '`rule-free`', '`default`', Whole corpus, Calibration error]
    - [news → food-security, '0.794', '0.966', '0.823', '0.980', 0.811 → 0.970, '0.024']
    headline:
    - [Job and test data, Source model, Rules alone, sfda_spacy]
    - ['Time F1: news → food-security', '0.794', '0.966', '0.980']
