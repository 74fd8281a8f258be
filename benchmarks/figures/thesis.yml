title: The thesis's experiments
position: 125
tables:
  methods:
    title: Events without labels (3.4)
    unseen: true
    command: python -m benchmarks.thesis CORPORA WORK methods --seeds 1 --record
    method: |-
      From TimeBank, with no label of the target, scored on 687 and 660 events. Figures are from one seed. The source is all-MiniLM-L6-v2, trained once on the source corpus. A recipe trains
      its top 2 layers, at 4 times the recipe's learning rate, for at most
      640 examples a round, and is given 500 instances of each domain. One CPU core, in
      bfloat16. Brackets hold a paired 95% bootstrap interval over the scored text, which does not
      cover the choice of seed. A finding holds, or is reversed, if that leaves out 0 and all seeds
      agree.

      `control` trains on the source data again, as `liw` does, with no weights. VERB marks the verbs that en_core_web_sm finds, without auxiliaries. DELEX marks the tags that are mostly events in a third of TimeBank. This encoder was published without a head for masked words, so `daft` and `dapt` train a new one, which handicaps them.

      *Thesis:* DELEX beats VERB out of domain. *Here,* DELEX less VERB: LitBank -0.050 [-0.070, -0.022], **reversed in this one run**; E3C -0.067 [-0.086, -0.051], **reversed in this one run**.

      *Thesis:* BERT beats DELEX, by 8 points. *Here,* the source less DELEX: LitBank +0.086 [+0.049, +0.112], **holds in this one run**; E3C +0.182 [+0.154, +0.215], **holds in this one run**.

      *Thesis:* LIW gains about a point. *Here,* `liw` less the control: LitBank -0.005 [-0.011, +0.002], **too small to tell**; E3C +0.003 [-0.003, +0.013], **too small to tell**.

      *Thesis:* ADA gains on clinical notes. *Here,* `ada` less the control: LitBank +0.000 [-0.006, +0.005], **too small to tell**; E3C -0.055 [-0.075, -0.038], **reversed in this one run**.

      *Thesis:* DAFT gains 1 to 4 points. *Here,* `daft` less the control: LitBank +0.002 [-0.000, +0.006], **too small to tell**; E3C -0.000 [-0.009, +0.008], **too small to tell**.

      *Thesis:* DAFT-SYN loses. *Here,* the control less `daft-syn`: LitBank +0.002 [-0.004, +0.008], **too small to tell**; E3C +0.001 [-0.009, +0.013], **too small to tell**.
    credits: 'Labels: TimeBank, LitBank and E3C.'
    table:
    - [System, LitBank F1, 'LitBank, less control', E3C F1, 'E3C, less control']
    - [VERB, '0.409', '', '0.366', '']
    - [DELEX, '0.359', '', '0.299', '']
    - ['`source-only`', '0.445', '', '0.481', '']
    - ['`control`', '0.448', '', '0.441', '']
    - ['`ada`', '0.448', '+0.000 [-0.006, +0.005]', '0.386', '-0.055 [-0.075, -0.038]']
    - ['`liw`', '0.443', '-0.005 [-0.011, +0.002]', '0.445', '+0.003 [-0.003, +0.013]']
    - ['`instance-weighting`', '0.446', '-0.002 [-0.006, +0.001]', '0.445', '+0.004 [-0.001, +0.012]']
    - ['`daft`', '0.450', '+0.002 [-0.000, +0.006]', '0.441', '-0.000 [-0.009, +0.008]']
    - ['`daft-syn`', '0.446', '-0.002 [-0.008, +0.004]', '0.440', '-0.001 [-0.013, +0.009]']
    - ['`dapt`', '0.439', '-0.009 [-0.017, +0.000]', '0.486', '+0.045 [+0.014, +0.074]']
    - ['`self-training`', '0.436', '-0.012 [-0.020, -0.006]', '0.440', '-0.002 [-0.022, +0.013]']
  active:
    title: Active learning (3.5)
    unseen: true
    command: python -m benchmarks.thesis CORPORA WORK active --seeds 1 --record
    method: |-
      ![Learning curves](../curves-litbank.svg) ![Learning curves](../curves-e3c.svg)

      F1 on 687 and 660 events, with one seed. A round chooses 25 sentences from a pool of at most 400, which the seed draws. The model then trains for two more epochs on all that were chosen. The thesis has 20 rounds of 50, and trains all of BERT. Here it is the top layer of an all-MiniLM-L6-v2 that learnt from TimeBank, on one CPU core. UNS is the strategy `representative`. QBC's committee is the source model, `dapt` and `daft`, which differ in that one layer, and so less than the thesis's. Brackets hold a paired 95% bootstrap interval over the scored text, which does not
      cover the choice of seed. A finding holds, or is reversed, if that leaves out 0 and all seeds
      agree.

      With no label, the source has 0.445 on LitBank. **Every curve there ends below that**, so a better strategy only loses less, and its lead says little about the thesis's longer runs. With no label, the source has 0.481 on E3C.

      *Thesis:* DAQ-CS improves UNS and QBC, by about a point for events. *Here,* over the whole curve, with it less without: LitBank +0.046 [+0.036, +0.053], **holds in this one run**; E3C +0.013 [+0.004, +0.021], **holds in this one run**.

      *Thesis:* DAQ-CS beats DAQ-CC. *Here,* the first less the second: LitBank +0.013 [-0.008, +0.026], **too small to tell**; E3C +0.003 [-0.006, +0.014], **too small to tell**.

      *Thesis:* on LitBank the six strategies end 2 to 4 points above random choice. *Here,* their mean less random: LitBank +0.127 [+0.074, +0.175], **holds in this one run**.

      *Thesis:* on clinical text, random choice is at least as good as they are. *Here,* random less their mean: E3C -0.020 [-0.046, -0.003], **reversed in this one run**.
    credits: 'Labels: TimeBank, LitBank and E3C.'
    table:
    - [Target, Strategy, 25 labels, 50 labels, 75 labels, 100 labels, 'Curve''s mean, less random']
    - [LitBank, Random, '0.083', '0.104', '0.241', '0.328', '']
    - ['', UNS, '0.151', '0.171', '0.308', '0.351', '+0.056 [+0.009, +0.104]']
    - ['', UNS+DAQ-CC, '0.161', '0.218', '0.262', '0.421', '+0.076 [+0.032, +0.124]']
    - ['', UNS+DAQ-CS, '0.187', '0.371', '0.350', '0.389', '+0.135 [+0.082, +0.187]']
    - ['', QBC, '0.321', '0.358', '0.336', '0.320', '+0.145 [+0.081, +0.203]']
    - ['', QBC+DAQ-CC, '0.284', '0.459', '0.370', '0.408', '+0.191 [+0.131, +0.241]']
    - ['', QBC+DAQ-CS, '0.266', '0.421', '0.325', '0.380', '+0.159 [+0.097, +0.208]']
    - [E3C, Random, '0.600', '0.584', '0.591', '0.642', '']
    - ['', UNS, '0.607', '0.570', '0.624', '0.657', '+0.010 [-0.011, +0.039]']
    - ['', UNS+DAQ-CC, '0.620', '0.613', '0.626', '0.646', '+0.022 [+0.003, +0.047]']
    - ['', UNS+DAQ-CS, '0.603', '0.624', '0.630', '0.653', '+0.023 [+0.007, +0.044]']
    - ['', QBC, '0.589', '0.617', '0.619', '0.651', '+0.015 [-0.004, +0.045]']
    - ['', QBC+DAQ-CC, '0.602', '0.620', '0.624', '0.661', '+0.022 [-0.001, +0.049]']
    - ['', QBC+DAQ-CS, '0.614', '0.620', '0.634', '0.660', '+0.027 [+0.014, +0.052]']
  hypothesis:
    title: The hypothesis alone (5.4)
    unseen: true
    command: python -m benchmarks.thesis CORPORA WORK hypothesis-only --seeds 1 --record
    method: |-
      Accuracy of a logistic regression on the hypothesis's words and word pairs, which has no seed. The thesis's FastText learnt from MultiNLI, which was not at hand. As there, the commonest label is the test's own. Brackets hold a paired 95% interval over the pairs.

      *Thesis:* the hypothesis alone does no better than the commonest label, so EQUATE has no such shortcut. *Here,* trained on the other sets: **holds** on all five sets. Trained on the set itself, which the thesis did not try: **it does better** on StressTest by +0.222 [+0.112, +0.332].
    credits: 'Labels: EQUATE (Ravichander et al. 2019).'
    table:
    - [Set, Pairs, Commonest label, Trained on the other sets, Trained on its own other half]
    - [RTE-Quant, '45', '0.556', '0.400', '0.578']
    - [NewsNLI, '241', '0.510', '0.465', '0.585']
    - [RedditNLI, '67', '0.731', '0.343', '0.687']
    - [StressTest, '239', '0.360', '0.230', '0.582']
    - [AWPNLI, '180', '0.500', '0.489', '0.539']
  distraction:
    title: Training with distraction (5.3)
    unseen: true
    command: python -m benchmarks.thesis CORPORA WORK distraction --seeds 1 --record
    method: |-
      Accuracy on 353 pairs of EQUATE's three natural sets, with a tautology added to the hypothesis. The source is cross-encoder/nli-MiniLM2-L6-H768, which learnt from SNLI and MultiNLI. Its top layer trains for an epoch on 200 other such pairs, each twice: the distracted model sees one copy with "and false is not true", and the control both plain. The thesis trains on all of MultiNLI. Figures are from one seed. Brackets hold a paired 95% interval over the pairs.

      *Thesis:* a negated tautology costs about 23 points. *Here,* plain less distracted pairs: the source +0.207 [+0.143, +0.271], **holds in this one run**.

      *Thesis:* training on a tautology makes a BiLSTM robust to it. *Here,* on that tautology: distracted less control +0.144 [+0.073, +0.216], **holds in this one run**.

      *Thesis:* it then collapses on another tautology, by 20 points. *Here,* the trained one less the other: the distracted model +0.000 [-0.035, +0.035], **less than the thesis's, if anything**.
    credits: 'Labels: EQUATE (Ravichander et al. 2019).'
    table:
    - [Model, Plain, and false is not true, and green is not red]
    - [Source, '0.663', '0.456', '0.459']
    - [Control, '0.725', '0.547', '0.657']
    - [Distracted, '0.691', '0.691', '0.691']
