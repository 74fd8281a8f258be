title: The verdict and audits
position: 110
tables:
  truth:
    title: The verdict beside the true change
    unseen: false
    command: python -m benchmarks.learning CORPORA --output RESULTS
    method: 'Every run without labels, those meant to do harm included: English rules forced on each corpus, and thresholds of 0.02 and 0.98. The change is against the source model, on the whole corpus. An AMD EPYC, in bfloat16; English sources are distilroberta-base.'
    credits: 'Labels: NUBes, E3C, NegEx, BioNLP 2013 Cancer Genetics and SemEval-2021 Task 10.'
    table:
    - [True F1, Runs, '`better`', '`unclear`', '`unchanged`', '`worse`', '`broken`']
    - [Fell by over 0.01, '13', '0', '0', '0', '11', '2']
    - [Between, '5', '2', '3', '0', '0', '0']
    - [Rose by over 0.03, '26', '22', '4', '0', '0', '0']
