title: The thesis's experiments
position: 125
tables:
  methods:
    title: Methods for events (3.4)
    unseen: true
    command: python -m benchmarks.thesis CORPORA WORK methods --seeds 1 --record
    method: |-
      From TimeBank, scored on 687 and 660 events. The rows with labels get 1,000 sentences of LitBank and 300 sentences of E3C, drawn at random, and the others no label of the target. Figures are from one seed. The source is all-MiniLM-L6-v2, trained once on the source corpus. A recipe trains
      its top 2 layers, at 4 times the recipe's learning rate, and is given
      500 instances of each domain. Without labels, a round stops after 640 examples. One
      CPU core, in bfloat16. Brackets hold a paired 95% bootstrap interval over the scored text, which does not
      cover the choice of seed. A finding holds, or is reversed, if that leaves out 0 and all seeds
      agree.

      `control` trains on the source data again, as `liw` does, with no weights. VERB marks the verbs that en_core_web_sm finds, without auxiliaries. DELEX marks the tags that are mostly events in a third of TimeBank. This encoder was published without a head for masked words, so `daft` and `dapt` train a new one, which handicaps them.

      *Thesis:* DELEX beats VERB out of domain. *Here,* DELEX less VERB: LitBank -0.050 [-0.070, -0.022], **reversed in this one run**; E3C -0.067 [-0.086, -0.051], **reversed in this one run**.

      *Thesis:* BERT beats DELEX, by 8 points. *Here,* the source less DELEX: LitBank +0.086 [+0.049, +0.112], **holds in this one run**; E3C +0.182 [+0.154, +0.215], **holds in this one run**.

      *Thesis:* LIW gains about a point. *Here,* `liw` less the control: LitBank -0.005 [-0.011, +0.002], **less than the thesis's, if anything**; E3C +0.003 [-0.003, +0.013], **too small to tell**.

      *Thesis:* ADA gains on clinical notes. *Here,* `ada` less the control: LitBank +0.000 [-0.006, +0.005], **too small to tell**; E3C -0.055 [-0.075, -0.038], **reversed in this one run**.

      *Thesis:* DAFT gains 1 to 4 points. *Here,* `daft` less the control: LitBank +0.002 [-0.000, +0.006], **less than the thesis's, if anything**; E3C -0.000 [-0.009, +0.008], **less than the thesis's, if anything**.

      *Thesis:* DAFT-SYN loses. *Here,* the control less `daft-syn`: LitBank +0.002 [-0.004, +0.008], **too small to tell**; E3C +0.001 [-0.009, +0.013], **too small to tell**.

      *Thesis:* with labels, SC→TG beats SC+TG on LitBank by 6 points. *Here,* `source-then-target` less `source-and-target`: LitBank +0.008 [-0.014, +0.037], **less than the thesis's, if anything**.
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
    - ['`target-only`, with labels', '0.600', '+0.152 [+0.047, +0.271]', '0.677', '+0.235 [+0.189, +0.279]']
    - ['`source-and-target`, with labels', '0.518', '+0.070 [-0.015, +0.180]', '0.666', '+0.225 [+0.188, +0.263]']
    - ['`source-then-target`, with labels', '0.526', '+0.078 [-0.013, +0.204]', '0.643', '+0.201 [+0.162, +0.236]']
    - ['`feda`, with labels', '0.529', '+0.081 [-0.013, +0.210]', '0.678', '+0.236 [+0.197, +0.277]']
    - ['`multi-task`, with labels', '0.512', '+0.064 [-0.035, +0.192]', '0.682', '+0.240 [+0.204, +0.279]']
  active:
    title: Active learning (3.5)
    unseen: true
    command: python -m benchmarks.thesis CORPORA WORK active --seeds 1 --record
    method: |-
      ![Learning curves](../curves-litbank.svg) ![Learning curves](../curves-e3c.svg)

      F1 on 687 and 660 events, with one seed. A round chooses 100 sentences of LitBank or 25 sentences of E3C from a pool of at most 800, which the seed draws. The model then trains for another epoch on all that were chosen. The thesis has 20 rounds of 50, and trains all of BERT. Here it is the top 2 layers of an all-MiniLM-L6-v2 that learnt from TimeBank, on one CPU core. Where the chosen sentences have fewer events than TimeBank, the loss weighs events up to TimeBank's share: without that, so short a run on LitBank loses most of its recall. The schedule was chosen with random choice, on LitBank sentences that are not scored. UNS is the strategy `representative`. QBC's committee is the source model, `dapt` and `daft`, which differ in the top layers alone, and so less than the thesis's. Brackets hold a paired 95% bootstrap interval over the scored text, which does not
      cover the choice of seed. A finding holds, or is reversed, if that leaves out 0 and all seeds
      agree.

      With no label, the source has 0.445 on LitBank. **Every curve there falls at first:** the source marks too many words, and the first round's few steps teach it only to mark fewer, or none. With no label, the source has 0.481 on E3C. The findings compare the means of the last two rounds, which was decided once the first
      round's fall had been seen. A curve can swing between rounds by more than any two strategies differ,
      so expect other seeds to change these findings.

      *Thesis:* DAQ-CS improves UNS and QBC, by about a point for events. *Here,* with it less without: LitBank +0.004 [-0.009, +0.018], **too small to tell**; E3C -0.002 [-0.014, +0.008], **less than the thesis's, if anything**.

      *Thesis:* DAQ-CS beats DAQ-CC. *Here,* the first less the second: LitBank +0.026 [+0.012, +0.035], **holds in this one run**; E3C +0.033 [+0.021, +0.048], **holds in this one run**.

      *Thesis:* on LitBank the six strategies end 2 to 4 points above random choice. *Here,* their mean less random: LitBank -0.015 [-0.033, +0.001], **less than the thesis's, if anything**.

      *Thesis:* on clinical text, random choice is at least as good as they are. *Here,* random less their mean: E3C -0.051 [-0.083, -0.025], **reversed in this one run**.
    credits: 'Labels: TimeBank, LitBank and E3C.'
    table:
    - [Target, Strategy, Round 1, Round 2, Round 3, Round 4, 'Last two, less random']
    - [LitBank, Random, '0.000', '0.443', '0.506', '0.498', '']
    - ['', UNS, '0.000', '0.448', '0.542', '0.444', '-0.009 [-0.036, +0.011]']
    - ['', UNS+DAQ-CC, '0.000', '0.432', '0.476', '0.479', '-0.025 [-0.045, +0.004]']
    - ['', UNS+DAQ-CS, '0.000', '0.351', '0.538', '0.501', '+0.018 [-0.001, +0.040]']
    - ['', QBC, '0.059', '0.327', '0.507', '0.477', '-0.010 [-0.030, +0.006]']
    - ['', QBC+DAQ-CC, '0.121', '0.355', '0.473', '0.457', '-0.037 [-0.071, -0.006]']
    - ['', QBC+DAQ-CS, '0.073', '0.433', '0.459', '0.489', '-0.028 [-0.054, -0.007]']
    - [E3C, Random, '0.587', '0.627', '0.603', '0.589', '']
    - ['', UNS, '0.602', '0.635', '0.654', '0.676', '+0.069 [+0.029, +0.114]']
    - ['', UNS+DAQ-CC, '0.621', '0.583', '0.641', '0.613', '+0.031 [+0.003, +0.059]']
    - ['', UNS+DAQ-CS, '0.589', '0.629', '0.636', '0.674', '+0.059 [+0.033, +0.090]']
    - ['', QBC, '0.602', '0.641', '0.635', '0.675', '+0.059 [+0.030, +0.091]']
    - ['', QBC+DAQ-CC, '0.596', '0.627', '0.636', '0.608', '+0.026 [-0.001, +0.053]']
    - ['', QBC+DAQ-CS, '0.606', '0.649', '0.634', '0.687', '+0.064 [+0.033, +0.094]']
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
  labels:
    title: Gain against labels (2.7.3)
    unseen: true
    command: python -m benchmarks.thesis CORPORA WORK labels --seeds 1 --record
    method: |-
      F1 less that of the TimeBank model, which has 0.481 on E3C's 660 events. A label is a random sentence. Figures are from one seed. The source is all-MiniLM-L6-v2, trained once on the source corpus. A recipe trains
      its top 2 layers, at 4 times the recipe's learning rate, and is given
      500 instances of each domain. Without labels, a round stops after 640 examples. One
      CPU core, in bfloat16. Brackets hold a paired 95% bootstrap interval over the scored text, which does not
      cover the choice of seed. A finding holds, or is reversed, if that leaves out 0 and all seeds
      agree.

      *Thesis:* 100 labels already gain much. *Here,* `source-then-target` with 100, less the source: E3C +0.114 [+0.082, +0.155], **holds in this one run**.

      *Thesis:* the target's labels alone beat the same mixed with source data. *Here,* TG less SC+TG, over all sizes: E3C +0.016 [-0.021, +0.049], **too small to tell**.

      *Thesis:* with few labels, loss augmentation beats feature augmentation. *Here,* LA less FA, with 30 and 100: E3C +0.002 [-0.006, +0.007], **too small to tell**.
    credits: 'Labels: TimeBank, LitBank and E3C.'
    table:
    - [Method, 30 labels, 100 labels, 300 labels]
    - ['`target-only` (TG)', '+0.133', '+0.162', '+0.196']
    - ['`source-and-target` (SC+TG)', '+0.117', '+0.142', '+0.185']
    - ['`source-then-target` (SC→TG)', '+0.125', '+0.114', '+0.161']
    - ['`feda` (FA)', '+0.136', '+0.148', '+0.197']
    - ['`multi-task` (LA)', '+0.135', '+0.153', '+0.200']
  changes:
    title: What a method mends and breaks (2.7.4)
    unseen: true
    command: python -m benchmarks.thesis CORPORA WORK changes --seeds 1 --record
    method: |-
      Spans that the TimeBank model had wrong and a method has right, and the reverse: misses + false alarms, and in brackets those with a word that TimeBank lacks. They come from the first seed's runs of the other tables. The thesis sorted examples by reading them, and this only counts. A method that merely marks fewer words mends false alarms and makes misses, as the control does, and that alone can decide the finding below. Each run's file in WORK has the offsets of every answer.

      *Thesis:* loss augmentation copes with new technical words, and pseudo-labelling does not. *Here,* of the spans with new words that just one has right, `ada`'s share less a half: LitBank, of 98, +0.265 [+0.169, +0.345], **holds**; E3C, of 27, -0.315 [-0.437, -0.119], **reversed**.
    credits: 'Labels: TimeBank, LitBank and E3C.'
    table:
    - [Target, Method, Mends, Mends most, Breaks, Breaks most]
    - [LitBank, '`control`', 0 + 115 (48), 'had, known, made', 27 + 3 (24), 'expression, glance']
    - ['', '`ada`', 1 + 99 (51), 'had, did, made', 23 + 4 (19), 'cry, have']
    - ['', '`self-training`', 9 + 24 (17), war, 3 + 97 (37), 'know, had, have']
    - ['', '`dapt`', 6 + 4 (4), '', 2 + 53 (24), 'had, have, seemed']
    - ['', '`instance-weighting`', 1 + 93 (39), 'had, known, necessary', 24 + 8 (24), 'expression, in, glance']
    - ['', '`target-only`, with labels', 17 + 1152 (363), 'made, have, do', 214 + 27 (114), 'met, came, seen']
    - ['', '`source-and-target`, with labels', 1 + 1088 (343), 'made, have, tell', 254 + 0 (120), 'came, met, found']
    - ['', '`source-then-target`, with labels', 1 + 1199 (368), 'made, have, tell', 287 + 0 (128), 'met, came, found']
    - ['', '`feda`, with labels', 2 + 1205 (376), 'made, have, tell', 288 + 0 (128), 'met, came, found']
    - ['', '`multi-task`, with labels', 1 + 1212 (375), 'made, have, tell', 302 + 0 (135), 'met, came, found']
    - [E3C, '`control`', 0 + 11 (2), due, 29 + 0 (16), 'pain, treatment, loss']
    - ['', '`ada`', 0 + 26 (11), 'made, surgery, due', 66 + 0 (39), 'treatment, pain, lesion']
    - ['', '`self-training`', 1 + 14 (7), due, 32 + 0 (18), 'pain, prevention, treatment']
    - ['', '`dapt`', 6 + 6 (6), due, 4 + 2 (2), '']
    - ['', '`instance-weighting`', 0 + 9 (2), due, 26 + 0 (12), 'pain, treatment, loss']
    - ['', '`target-only`, with labels', 196 + 57 (175), 'examination, pain, fever', 17 + 114 (87), 'tumor, history, hepatocellular']
    - ['', '`source-and-target`, with labels', 156 + 23 (134), 'examination, pain, fever', 2 + 50 (31), 'normal, hepatocellular, evidence']
    - ['', '`source-then-target`, with labels', 145 + 36 (126), 'examination, pain, had', 13 + 60 (43), 'normal, removed, infection']
    - ['', '`feda`, with labels', 168 + 32 (141), 'examination, pain, fever', 9 + 48 (34), 'infection, evidence, tumor']
    - ['', '`multi-task`, with labels', 169 + 32 (142), 'examination, pain, fever', 4 + 53 (34), 'normal, infection, evidence']
  divergence:
    title: Gain against divergence (2.7.2)
    unseen: true
    command: python -m benchmarks.thesis CORPORA WORK divergence --seeds 1 --record
    method: |-
      7 of the leaderboard's 7 pairs. A method's cell is its change of F1 in percent of the source's, with one seed. TVO is the share of the target's words that the source has, and the others are in nats. The recipes stand for the thesis's loss augmentation, pseudo-labelling, pretraining and instance weighting. The source is all-MiniLM-L6-v2, trained once on the source corpus. A recipe trains
      its top 2 layers, at 4 times the recipe's learning rate, and is given
      500 instances of each domain. Without labels, a round stops after 640 examples. One
      CPU core, in bfloat16. Brackets hold the 95% interval of r. Where a method's column is like the control's, its r tells of more training and not of the method.

      *Thesis:* loss augmentation and instance weighting gain more where more words are shared (r = 0.82 and 0.87, over five pairs). *Here,* r with TVO: `ada` +0.400 [-0.505, +0.886], **too small to tell**; `instance-weighting` -0.787 [-0.967, -0.083], **reversed**.
    credits: 'Labels: NegEx, E3C and BioNLP 2013 Cancer Genetics. Labels: SemEval-2021 Task 10. Labels: TimeBank, LitBank and E3C.'
    table:
    - [Pair, TVO, KL, JS, Rényi, Source F1, '`ada`', '`self-training`', '`dapt`', '`instance-weighting`', '`control`']
    - [news → food-security, '0.39', '1.38', '0.44', '1.36', '0.833', -4.2%, -0.9%, -0.4%, -1.3%, -1.3%]
    - [case-reports → hospital-notes, '0.45', '0.76', '0.40', '0.75', '0.912', -3.4%, +1.3%, -0.8%, -0.6%, -0.6%]
    - [hospital-notes → case-reports, '0.30', '0.63', '0.40', '0.62', '0.788', -4.3%, +3.5%, +1.2%, +2.8%, +2.8%]
    - [hospital-notes → abstracts, '0.17', '1.21', '0.56', '1.20', '0.255', -27.9%, +0.2%, -10.2%, +11.9%, +11.9%]
    - [abstracts → hospital-notes, '0.31', '1.35', '0.56', '1.34', '0.772', -1.3%, +1.7%, +1.0%, -1.6%, -1.6%]
    - [timebank → litbank, '0.28', '1.10', '0.42', '1.09', '0.445', +0.7%, -2.0%, -1.3%, +0.2%, +0.7%]
    - [timebank → e3c, '0.40', '0.89', '0.57', '0.88', '0.481', -19.8%, -8.7%, +1.0%, -7.5%, -8.3%]
    - [Pearson's r with TVO, '', '', '', '', '', '+0.40', '-0.25', '+0.69', '-0.79', '-0.78']
    - [Pearson's r with KL, '', '', '', '', '', '-0.03', '-0.05', '-0.29', '+0.12', '+0.13']
    - [Pearson's r with JS, '', '', '', '', '', '-0.66', '-0.46', '-0.31', '+0.01', '-0.03']
    - [Pearson's r with Rényi, '', '', '', '', '', '-0.03', '-0.05', '-0.29', '+0.12', '+0.13']
