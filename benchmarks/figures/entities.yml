title: Entities
position: 60
tables:
  unlabelled:
    title: F1 without labels
    unseen: true
    command: python -m benchmarks.entities CORPORA OUTPUT unlabelled
    method: The source is dslim/bert-base-NER. The scores are fine ones, mapped to its four types. It adapts on 150 sentences or 300 tweets, and is scored on 120 or 400 others, from the half of each corpus that was not read while the settings were chosen. One run, in bfloat16.
    credits: 'Labels: WNUT-17 (Derczynski et al. 2017), the Broad Twitter Corpus (Derczynski et al. 2016) and CrossNER (Liu et al. 2021). The label maps are model-written.'
    table:
    - [Corpus, Source model, default, Gain]
    - [wnut17, '0.422', '0.532', '0.110']
    - [btc, '0.467', '0.501', '0.035']
    - [crossner-ai, '0.553', '0.568', '0.015']
    - [crossner-literature, '0.688', '0.788', '0.100']
    - [crossner-music, '0.648', '0.794', '0.147']
    - [crossner-politics, '0.701', '0.730', '0.029']
    - [crossner-science, '0.716', '0.763', '0.048']
    - [Mean, '0.599', '0.668', '0.069']
    headline:
    - [Job and test data, Source model, sfda_spacy]
    - ['Entities F1, no labels: mean of 7 corpora', '0.599', '0.668']
  peer:
    title: '`source-only` against `transformers.pipeline`'
    unseen: true
    command: python -m benchmarks.entities CORPORA OUTPUT peer
    method: The peer has aggregation_strategy="first" and the faster of the batch sizes 1 and 8. Both are timed in CPU seconds, in float32 on one thread.
    credits: 'Labels: WNUT-17 (Derczynski et al. 2017), the Broad Twitter Corpus (Derczynski et al. 2016) and CrossNER (Liu et al. 2021). The label maps are model-written.'
    table:
    - [Corpus, Sentences with the same entities, Times as fast]
    - [crossner-politics, 30 of 30, '1.4']
  query:
    title: F1 with 40 labelled sentences, chosen by `query` or at random
    unseen: true
    command: python -m benchmarks.entities CORPORA OUTPUT query
    method: They are chosen from 150, and only the output layer is fitted to them. Random is the mean of three draws, and the test is 120 sentences of the unread half. WordCover is the default for entities, and Coverage that of other tasks. It was designed with this test in view, and its lead is within the spread of the random draws.
    credits: 'Labels: WNUT-17 (Derczynski et al. 2017), the Broad Twitter Corpus (Derczynski et al. 2016) and CrossNER (Liu et al. 2021). The label maps are model-written.'
    table:
    - [Corpus, Random, sfda.Coverage.v1, sfda.WordCover.v1]
    - [crossner-ai, '0.358', '0.412', '0.430']
    - [crossner-literature, '0.604', '0.586', '0.613']
    - [crossner-music, '0.635', '0.630', '0.638']
    - [crossner-politics, '0.765', '0.727', '0.751']
    - [crossner-science, '0.586', '0.576', '0.567']
    - [Mean, '0.590', '0.586', '0.600']
  labelled:
    title: F1 with 100 labelled sentences and the domain's own types
    unseen: true
    command: python -m benchmarks.entities CORPORA OUTPUT labelled
    method: The labels are CrossNER's training sentences, and the test is 120 sentences of the unread half. One run on two threads, in bfloat16.
    credits: 'Labels: WNUT-17 (Derczynski et al. 2017), the Broad Twitter Corpus (Derczynski et al. 2016) and CrossNER (Liu et al. 2021). The label maps are model-written.'
    table:
    - [Corpus, default, CPU minutes]
    - [crossner-ai, '0.589', '2.7']
    - [crossner-literature, '0.681', '2.7']
    - [crossner-music, '0.700', '2.6']
    - [crossner-politics, '0.765', '2.9']
    - [crossner-science, '0.675', '2.3']
    - [Mean, '0.682', '2.6']
  student:
    title: The student against `transformers.pipeline`
    unseen: true
    command: python -m benchmarks.entities CORPORA OUTPUT student
    method: The teacher is the default recipe's pipeline, and the student learns from at most 400 unlabelled sentences. Speed is characters a CPU second on one thread, beside the peer at the faster of the batch sizes 1 and 8; the median of three turns. The student's shape was chosen on other sentences of these corpora. One seed. It is fitted on 319 sentences of politics, and on only 176 of music.
    credits: 'Labels: WNUT-17 (Derczynski et al. 2017), the Broad Twitter Corpus (Derczynski et al. 2016) and CrossNER (Liu et al. 2021). The label maps are model-written.'
    table:
    - [Corpus, Source F1, Teacher F1, Student F1, Times as fast]
    - [crossner-politics, '0.701', '0.730', '0.708', '34']
    - [crossner-music, '0.648', '0.794', '0.764', '32']
    - [Mean, '0.674', '0.762', '0.736', '']
