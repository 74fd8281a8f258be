title: Published systems
position: 120
tables:
  negation:
    title: 'Gains over the source model: negation'
    unseen: true
    command: python -m benchmarks.published run CORPORA WORK --base ENCODER --scale SCALE
    method: |-
      Scores are from a half of the target whose labels no recipe saw. Each seed trains its
      own source model, and a gain is over that one. Brackets hold a paired 95% bootstrap interval over
      the scored text. Published gains come from other data and other source models.

      The encoder is all-MiniLM-L6-v2, or paraphrase-multilingual-MiniLM-L12-v2 for Spanish, on two CPU cores with `assets/leaderboard/two-cores.yml` as the scale. A larger source model can leave less to gain. The source from abstracts has the shared task's problem, a low recall. Only `default` uses this package's rules, which were written on parts of the English corpora, so its English rows are not from unseen text. `medai`'s cue lists are model-written.

      One sign differs: `blcufight-negation-1` does not lose here. Like `iitk`, it trains on the model's own surest labels, and these hold half of the source's errors (see "What a system's own labels can teach"), so both end where they began. `medai`'s cues mend the most on the pair where it gains the most.
    credits: 'Labels: NegEx, E3C and BioNLP 2013 Cancer Genetics.'
    table:
    - [Pair, Recipe, Published gain, Gain here, By seed, F1, 'P, R', Steps, Labels seen]
    - [abstracts → hospital-notes, '`source-only`', '', '', 0.71 0.64 0.75, '0.702', '0.81, 0.62', '', '']
    - ['', '`default`', '', '+0.279 [+0.21, +0.37]', +0.27 +0.34 +0.23, '0.982', '0.99, 0.97', '72', '']
    - ['', '`dev-tuned`', '+0.070', '+0.212 [+0.15, +0.28]', +0.19 +0.28 +0.16, '0.914', '0.91, 0.92', '100', '509']
    - ['', '`medai`', '+0.162', '+0.170 [+0.12, +0.22]', +0.13 +0.23 +0.15, '0.872', '0.88, 0.86', '100', '']
    - ['', '`uarizona-negation`', '+0.107', '+0.186 [+0.11, +0.26]', '+0.19', '0.901', '0.88, 0.93', '107', '509']
    - ['', '`blcufight-negation-2`', '+0.076', '+0.160 [+0.09, +0.25]', '+0.16', '0.875', '0.82, 0.94', '100', '']
    - ['', '`blcufight-negation-1`', '-0.082', '+0.007 [-0.03, +0.04]', '+0.01', '0.722', '0.84, 0.64', '50', '']
    - ['', '`iitk`', '+0.046', '+0.001 [-0.02, +0.03]', '+0.00', '0.716', '0.82, 0.64', '50', '']
    - ['', '`iitk-adaptive`', '+0.069', '+0.001 [-0.02, +0.03]', '+0.00', '0.716', '0.82, 0.64', '50', '']
    - [case-reports → hospital-notes, '`source-only`', '', '', 0.94 0.93 0.93, '0.931', '0.93, 0.94', '', '']
    - ['', '`default`', '', '+0.050 [+0.02, +0.09]', +0.04 +0.06 +0.05, '0.982', '0.99, 0.97', '72', '']
    - ['', '`dev-tuned`', '+0.070', '+0.016 [+0.00, +0.03]', +0.02 +0.01 +0.02, '0.947', '0.96, 0.93', '100', '509']
    - ['', '`medai`', '+0.162', '+0.015 [+0.00, +0.03]', +0.01 +0.01 +0.02, '0.946', '0.95, 0.94', '100', '']
    - [hospital-notes → case-reports, '`source-only`', '', '', 0.77 0.74 0.80, '0.772', '0.71, 0.85', '', '']
    - ['', '`default`', '', '+0.106 [+0.05, +0.16]', +0.11 +0.14 +0.08, '0.879', '0.83, 0.93', '70', '']
    - ['', '`dev-tuned`', '+0.070', '+0.097 [+0.04, +0.16]', +0.10 +0.12 +0.07, '0.869', '0.88, 0.85', '100', '987']
    - ['', '`medai`', '+0.162', '+0.065 [+0.03, +0.11]', +0.07 +0.08 +0.05, '0.837', '0.80, 0.87', '100', '']
    - [hospital-notes → abstracts, '`source-only`', '', '', 0.35 0.29 0.31, '0.316', '0.33, 0.30', '', '']
    - ['', '`default`', '', '+0.137 [+0.03, +0.26]', +0.10 +0.17 +0.15, '0.453', '0.52, 0.40', '61', '']
    - ['', '`dev-tuned`', '+0.070', '+0.098 [+0.02, +0.18]', +0.08 +0.14 +0.07, '0.414', '0.66, 0.30', '100', '1,130']
    - ['', '`medai`', '+0.162', '+0.058 [+0.00, +0.13]', +0.05 +0.08 +0.04, '0.374', '0.40, 0.36', '100', '']
    - [hospital-notes → e3c-es, '`source-only`', '', '', 0.83 0.78 0.74, '0.783', '0.71, 0.87', '', '']
    - ['', '`dev-tuned`', '+0.070', '+0.111 [+0.07, +0.16]', +0.07 +0.11 +0.16, '0.894', '0.87, 0.92', '100', '1,227']
    - ['', '`medai`', '+0.162', '+0.060 [+0.03, +0.10]', +0.07 +0.05 +0.06, '0.843', '0.81, 0.88', '100', '']
    - ['', '`default`', '', '+0.049 [+0.01, +0.09]', +0.02 +0.07 +0.05, '0.832', '0.80, 0.87', '51', '']
  time:
    title: 'Gains over the source model: time'
    unseen: true
    command: python -m benchmarks.published run CORPORA WORK --base ENCODER --scale SCALE
    method: |-
      Scores are from a half of the target whose labels no recipe saw. Each seed trains its
      own source model, and a gain is over that one. Brackets hold a paired 95% bootstrap interval over
      the scored text. Published gains come from other data and other source models.

      The encoder and the scale are as for negation. Three documents are scored, and the rules of `default` were written on this corpus, and include the pack `sfda.time.agriculture.v1`. Two settings were fitted to the small encoder on the two documents that are not scored. `dev-tuned` has a rate of 2e-4, as at 5e-5 it gains 0.000. `ptst` has a temperature of 1: at the authors' 2.56 its charts let all 155 entity tokens of those documents go untagged, against 20 at 1, and it loses 0.042. `ynu-hpcc` has two small encoders in place of four.

      One sign differs: `kisnlp` gains here, and its interval holds the published figure.
    credits: 'Labels: SemEval-2021 Task 10.'
    table:
    - [Pair, Recipe, Published gain, Gain here, By seed, F1, 'P, R', Steps, Labels seen]
    - [news → food-security, '`source-only`', '', '', 0.81 0.82 0.81, '0.815', '0.88, 0.76', '', '']
    - ['', '`default`', '', '+0.148 [+0.11, +0.19]', +0.15 +0.14 +0.15, '0.963', '0.96, 0.96', '75', '']
    - ['', '`dev-tuned`', '+0.010', '+0.031 [-0.01, +0.08]', +0.05 +0.02 +0.03, '0.846', '0.85, 0.85', '54', '139']
    - ['', '`self-adapter-1`', '+0.017', '+0.016 [+0.01, +0.03]', +0.02 +0.00 +0.02, '0.831', '0.88, 0.79', '132', '']
    - ['', '`blcufight-time-1`', '+0.021', '+0.004 [-0.00, +0.01]', +0.01 -0.01 +0.01, '0.819', '0.87, 0.78', '100', '']
    - ['', '`ynu-hpcc`', '+0.009', '+0.030 [-0.03, +0.09]', '+0.03', '0.842', '0.86, 0.82', '300', '139']
    - ['', '`kisnlp`', '-0.001', '+0.028 [-0.01, +0.07]', '+0.03', '0.840', '0.83, 0.86', '200', 127 of 139]
    - ['', '`self-adapter-2`', '+0.003', '+0.023 [+0.01, +0.05]', '+0.02', '0.836', '0.89, 0.79', '103', '']
    - ['', '`uarizona-time`', '+0.001', '+0.014 [-0.04, +0.07]', '+0.01', '0.827', '0.82, 0.84', '200', 33 of 64]
    - ['', '`ptst`', '+0.002', '+0.011 [-0.00, +0.03]', '+0.01', '0.824', '0.89, 0.77', '45', '']
    - ['', '`blcufight-time-2`', '+0.016', '+0.007 [-0.00, +0.02]', '+0.01', '0.819', '0.88, 0.77', '100', '']
  labels:
    title: What a system's own labels can teach
    unseen: true
    command: python -m benchmarks.pseudo_labels WORK
    method: |-
      The first seed's source models from the tables above, on the half of
      each target that is not scored. An error is a wrong mention or, for time, a wrong token.
      Self-training keeps a mention at a confidence of 0.95, and Self-Adapter a sentence in which no
      token's entropy passes 0.1. An error that is kept is trained on as if it were right. The last two
      columns count the mentions on which `medai`'s cues overrule the source model.
    credits: 'Labels: NegEx, E3C and BioNLP 2013 Cancer Genetics. Time: SemEval-2021 Task 10.'
    table:
    - [Pair, Errors, Kept as labels, Cues mend, Cues break]
    - [abstracts → hospital-notes, '62', '32', '18', '0']
    - [case-reports → hospital-notes, '25', '10', '1', '0']
    - [hospital-notes → case-reports, '63', '39', '1', '0']
    - [hospital-notes → abstracts, '62', '43', '1', '1']
    - [hospital-notes → e3c-es, '50', '19', '4', '1']
    - [news → food-security, '79', '32', '', '']
  self-training:
    title: Self-training, and Su, Zhao and Bethard (2022)
    unseen: true
    command: python -m benchmarks.thesis CORPORA WORK self-training --seeds 1 --record
    method: |-
      As in the tables of gains, with `assets/leaderboard/two-cores.yml`, and one seed. The source models are others than there: all-MiniLM-L6-v2 after 200 and 350 steps, with two layers frozen. The scale cuts Su et al.'s schedules to two rounds of a few hundred examples, so these runs are too short to test that paper's findings. Gold labels stand in for the person in `su-2022-active`.

      *Thesis:* pseudo-labelling is among the methods that gain without labels. *Here,* `self-training` less the source: negation +0.016 [-0.042, +0.083], **too small to tell**; time -0.006 [-0.028, +0.012], **too small to tell**.
    credits: 'Labels: NegEx, E3C and BioNLP 2013 Cancer Genetics. Labels: SemEval-2021 Task 10.'
    table:
    - [Pair, Recipe, Gain here, By seed, F1, 'P, R', Steps, Labels seen]
    - [abstracts → hospital-notes, '`source-only`', '', '0.77', '0.772', '0.74, 0.80', '', '']
    - ['', '`su-2022-active`', '+0.153 [+0.09, +0.24]', '+0.15', '0.925', '0.95, 0.90', '50', '96']
    - ['', '`self-training`', '+0.016 [-0.04, +0.08]', '+0.02', '0.788', '0.67, 0.95', '45', '']
    - ['', '`su-2022`', '-0.004 [-0.06, +0.05]', '-0.00', '0.768', '0.74, 0.80', '13', '']
    - [news → food-security, '`source-only`', '', '0.83', '0.833', '0.89, 0.78', '', '']
    - ['', '`su-2022`', '-0.003 [-0.03, +0.02]', '-0.00', '0.830', '0.91, 0.77', '200', '']
    - ['', '`self-training`', '-0.006 [-0.03, +0.01]', '-0.01', '0.827', '0.88, 0.78', '50', '']
    - ['', '`su-2022-active`', '-0.045 [-0.08, -0.01]', '-0.05', '0.788', '0.72, 0.86', '200', 76 of 96]
