learning:
  title: Adapting without labels
  tables:
    default:
      title: English
      unseen: false
      command: python -m benchmarks.learning CORPORA --output RESULTS
      method: F1 on the half of the documents that was held out while settings were chosen. Adaptation reads the whole corpus without labels. A figure is one run, or the mean of as many seeds as its brackets say, and a recipe without a figure was not run. The written rules were made with these corpora at hand. An AMD EPYC, in bfloat16; English sources are distilroberta-base.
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
negation:
  title: Negation
  tables: {}
assertion:
  title: Assertion
  tables:
    unread:
      title: F1 by flag
      unseen: true
      command: python -m benchmarks.assertion.accuracy CORPORA PEERS/medspacy/bin/python --run RUN
      method: The two fifths of each corpus's documents that were set aside before any rule was written. Some flags have few mentions there, and the three hypothetical ones, which were read afterwards, have no cue. medspaCy 1.3.1 has ConText and its sectionizer. The adapted pipeline is one run of the default recipe, with seed 0 and no label, on 600 mentions of the four corpora together (`python -m benchmarks.assertion.adapt`). Its source is distilroberta-base, trained for negation on the hospital notes. It changed no flag but negation, and none of these scores.
      credits: 'Labels: the NegEx test kit (Chapman et al.), E3C (FBK), PHEE (Sun et al. 2022), and the MedCAT tutorials (CogStack).'
      table:
      - [Corpus and flag, With the flag, medspaCy, '`clinical`', Adapted]
      - ['hospital-notes, historical', '58', '0.865', '0.891', '0.891']
      - ['hospital-notes, hypothetical', '3', '0.000', '0.000', '0.000']
      - ['case-reports, uncertain', '12', '0.154', '0.421', '0.421']
      - ['phee, uncertain', '136', '0.337', '0.618', '0.618']
      - ['mtsamples, not_affirmed', '18', '0.762', '0.900', '0.900']
      - [Mean, '', '0.424', '0.566', '0.566']
      headline:
      - [Job and test data, Other, Rules alone, sfda_spacy]
      - ['Assertion F1: mean over four corpora', 0.424 (medspaCy), '0.566', '0.566']
    all:
      title: F1 by flag, on whole corpora
      unseen: false
      command: python -m benchmarks.assertion.accuracy CORPORA PEERS/medspacy/bin/python --run RUN
      method: All documents. The NegEx kit's rows are single sentences, so their section is often lost, and it counts social history as past. The sample notes' labels often call a relative's disease affirmed, which counts against both systems.
      credits: 'Labels: the NegEx test kit (Chapman et al.), E3C (FBK), PHEE (Sun et al. 2022), and the MedCAT tutorials (CogStack).'
      table:
      - [Corpus and flag, With the flag, medspaCy, '`clinical`']
      - ['hospital-notes, historical', '138', '0.757', '0.826']
      - ['hospital-notes, hypothetical', '31', '0.875', '0.949']
      - ['case-reports, uncertain', '34', '0.233', '0.525']
      - ['phee, uncertain', '339', '0.309', '0.638']
      - ['mtsamples, not_affirmed', '84', '0.772', '0.872']
      - [Mean, '', '0.589', '0.762']
find:
  title: Finding patients
  tables:
    present:
      title: Mentions called `present`
      unseen: true
      command: python -m benchmarks.assertion.find CORPORA PEERS/medspacy/bin/python
      method: Random `present` mentions, 51 of the same terms and 49 of 15 more. None had been read when the rules were written. They are model-labelled, in `benchmarks/assertion/present.tsv`, and no clinician has checked them. Many of these notes end in a list of the website's keywords. Before the rules knew such lists, another sample had 15 errors, 9 of them there.
      table:
      - [Read, 'The patient''s, now', 'The patient''s, in the past', Not the patient's]
      - ['99', '91', '4', '4']
    speed:
      title: Speed beside medspaCy
      unseen: true
      command: python -m benchmarks.assertion.find CORPORA PEERS/medspacy/bin/python
      method: 500 MTSamples notes and 15 terms, one system after the other on the same two cores. `find` is timed from the CSV to the table on disk, with reading its assertion rules and dating the mentions. medspaCy has its sentence splitter, target matcher, ConText and sectionizer, and is timed after loading, on texts in memory. It finds no plurals. The whole process includes starting Python and all imports.
      table:
      - [System, Mentions, Notes a CPU second, Times medspaCy, 'Whole process, CPU seconds']
      - ['`sfda find`', '1,020', '278', '40', '2.4']
      - [medspaCy 1.3.1, '961', '7', '1', '73.6']
    wrapping:
      title: Answers that change when lines are wrapped
      unseen: false
      command: python -m benchmarks.assertion.wrapping CORPORA
      method: 500 MTSamples notes and 30 terms, before and after wrapping at spaces and hyphens. The notes are saved with commas for line breaks, so they are also tried with a line break for each comma after a full stop or colon.
      table:
      - [Notes, Width, Line end, Mentions, Statuses changed, Dates changed]
      - [One line, '60', '`\n`', '1,741', 0.00%, 0.00%]
      - [One line, '64', '`\r\r\n`', '1,741', 0.11%, 0.00%]
      - [One line, '72', '`\r\n`', '1,741', 0.00%, 0.00%]
      - [One line, '80', '`\r`', '1,741', 0.00%, 0.00%]
      - [One line, '132', '`\n`', '1,741', 0.00%, 0.00%]
      - [With their lines, '60', '`\n`', '1,741', 0.06%, 0.00%]
      - [With their lines, '64', '`\r\r\n`', '1,741', 0.00%, 0.00%]
      - [With their lines, '72', '`\r\n`', '1,741', 0.00%, 0.00%]
      - [With their lines, '80', '`\r`', '1,741', 0.00%, 0.00%]
      - [With their lines, '132', '`\n`', '1,741', 0.00%, 0.00%]
time:
  title: Time
  tables:
    values:
      title: Values in news
      unseen: false
      command: python -m benchmarks.time.timeml TimeBank AQUAINT te3-platinum --record
      method: Whole expressions against TIMEX3 tags. A relaxed match is any overlap, and value accuracy is the share of relaxed matches with the same string. The last column takes 1949-XX for 1949 and 2000-W7 for 2000-W07. The value rules were written on two thirds of TimeBank and AQUAINT, and without te3-platinum. The entity rules, and word lists that the value rules kept from release 0.1, saw documents of all three.
      credits: 'Labels: TempEval-3.'
      table:
      - [Corpus, Expressions, Relaxed F1, Strict F1, Value accuracy, In any notation]
      - ['TimeBank, unread third', '463', '0.938', '0.879', '0.847', '0.847']
      - ['TimeBank, all', '1,243', '0.936', '0.882', '0.860', '0.863']
      - ['AQUAINT, unread third', '150', '0.937', '0.867', '0.845', '0.865']
      - ['AQUAINT, all', '579', '0.936', '0.817', '0.801', '0.845']
      - ['te3-platinum, all', '138', '0.931', '0.859', '0.884', '0.884']
    suite:
      title: Values in a test suite for chat assistants
      unseen: true
      command: python -m benchmarks.time.suite recognizers.jsonl --record
      method: A value is right if it is any reading that the suite allows. The rules were written on five sixths of the file. Many of the wrong values follow a [note's sense](tasks/time.md#conventions) where the suite has another convention.
      credits: 'Labels: Microsoft''s Recognizers-Text.'
      table:
      - [Part, Expressions, Right, Stated and wrong, 'Wrong, not marked approximate', No value]
      - [Unread sixth, '91', '0.802', '0.132', '0.077', '0.066']
      - [All, '494', '0.858', '0.075', '0.028', '0.067']
      headline:
      - [Job and test data, Rules alone, sfda_spacy]
      - ['Time values right: unread tests of Recognizers-Text', '0.802', '0.802']
    links:
      title: SCATE's entities and links, by rules
      unseen: false
      command: python -m benchmarks.time.scate time/ timeml/ --record
      method: Entity F1 is the `<span>` row of anaforatools on files with links. These labels have no properties, so the links cannot be scored against them. Instead they are checked against SCATE's schema, and timenorm-py evaluates those of each TimeML date. A bare *Friday* is not placed, as SCATE would need an operator that no word expresses.
      credits: 'Labels: SemEval-2021 Task 10, TempEval-3.'
      table:
      - [Corpus, Entity F1, Valid properties, Dates that links place, 'Of those, right']
      - [news, '0.927', '0.995', '', '']
      - [food-security, '0.962', '0.922', '', '']
      - ['TimeML, unread third', '', '', '0.364', '0.962']
entities:
  title: Entities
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
      method: They are chosen from 150, and only the output layer is fitted to them. Random is the mean of three draws, and the test is 120 sentences of the unread half. WordCover is the default for entities, and Coverage that of other tasks. It was written after Coverage had failed on this test, and its lead is within the spread of the random draws.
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
      method: The teacher is the default recipe's pipeline, and the student learns from at most 400 unlabelled sentences. Speed is characters a CPU second on one thread, beside the peer at the faster of the batch sizes 1 and 8.
      credits: 'Labels: WNUT-17 (Derczynski et al. 2017), the Broad Twitter Corpus (Derczynski et al. 2016) and CrossNER (Liu et al. 2021). The label maps are model-written.'
      table:
      - [Corpus, Source F1, Teacher F1, Student F1, Times as fast]
      - [crossner-politics, '0.701', '0.730', '0.688', '23']
nli:
  title: Inference
  tables:
    equate:
      title: EQUATE, pairs not read while the rules were written
      unseen: true
      command: python -m benchmarks.nli CORPORA --output RESULTS
      method: Accuracy, one seed, with cross-encoder/nli-deberta-v3-xsmall as the source model. Where a set has two labels, it is entailment against the rest. One pipeline serves all five, adapted on their pairs without labels. The sets are parts of EQUATE's, with 45, 241, 67, 239, 180 pairs, so the first and third are uncertain by about 0.12. StressTest and AWPNLI are generated, and far more regular than real text. On the three natural sets the gains are within that noise.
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
events:
  title: Events
  tables:
    default:
      title: TimeBank to other genres
      unseen: true
      command: python -m benchmarks.events CHECKPOINT ADAPT TEST --output RESULTS [--labels N]
      method: 'F1 over exact spans. That of `default` is the mean of three seeds, none more than 0.003 from it. The source is distilroberta-base, trained on TimeBank with the defaults of `sfda train events`. The recipe adapted on the other 55 LitBank texts and 18 case reports, without their labels. The built-in word lists and weights were developed with those labels, and not with the scored documents: in order of name, every second case report, and every fifth LitBank text from the third, up to twelve. Time and memory are those of two AMD EPYC cores. The figures are those of release 0.1, whose recipe trains alike but does not check whether the rules fit.'
      credits: 'Labels: TimeBank, LitBank and E3C.'
      table:
      - [Target, Source model, '`rules-only`', Source and rules, '`default`', Its model alone, Minutes, GB]
      - ['LitBank: 12 texts, 1,029 events', '0.491', '0.532', '0.650', '0.682', '0.661', '1.8', '1.9']
      - ['E3C case reports: 18 documents, 992 events', '0.490', '0.740', '0.770', '0.780', '0.768', '1.0', '1.9']
      headline:
      - [Job and test data, Source model, Rules alone, sfda_spacy]
      - ['Events F1: TimeBank → LitBank', '0.491', '0.532', '0.682']
      - ['Events F1: TimeBank → E3C case reports', '0.490', '0.740', '0.780']
ordering:
  title: Ordering and timelines
  tables:
    news:
      title: Distant pairs in news
      unseen: true
      command: python benchmarks/ordering.py TimeBank TimebankDense.T3.txt TDDiscourse --work ordering-work
      method: 'Micro F1 on the nine test documents, at one seed. Every pair is answered, whereas Naik''s thesis leaves out the 5% that are more than 15 sentences apart. Settings were chosen on the development splits. Adapting without labels gains nothing here: the head judges single events, so it already carries over from near pairs to distant ones. The solver, the hinge loss and time cues each move F1 by less than 0.02, and the solver makes every triple transitive.'
      credits: 'Labels: TDDiscourse and TimeBank-Dense.'
      table:
      - [Trained on, Test, roberta-base (95% interval by document), distilroberta-base, Majority, Thesis]
      - [Its own training split, TDD-Auto, 0.681 (0.64 to 0.78), '0.634', '0.335', '0.518']
      - ['', TDD-Man, 0.422 (0.36 to 0.47), '0.447', '0.381', 0.371 (its majority)]
      - [TimeBank-Dense, TDD-Auto, 0.603 (0.55 to 0.75), '0.575', '0.335', '0.187']
      - ['', TDD-Man, 0.374 (0.30 to 0.45), '0.367', '0.381', '0.076']
      - ['The same, adapted on the unlabelled training documents', TDD-Auto, 0.595 (0.53 to 0.74), '0.575', '0.335', '']
      - ['', TDD-Man, 0.373 (0.30 to 0.45), '0.365', '0.381', '']
      - ['The same, adapted with TDD-Auto''s labels', TDD-Auto, 0.691 (0.65 to 0.78), '0.631', '0.335', '0.423']
      - ['', TDD-Man, 0.380 (0.30 to 0.47), '0.371', '0.381', '0.178']
      headline:
      - [Job and test data, Other, sfda_spacy]
      - ['Ordering F1: TDD-Auto', 0.335 (commonest label), '0.681']
      - ['Ordering F1: TDD-Man', 0.381 (commonest label), '0.422']
    clinical:
      title: Order in case reports
      unseen: true
      command: python benchmarks/ordering_clinical.py PIPELINE E3C-Corpus/data_annotation/English/layer1
      method: The narrative weight was chosen on 18 case reports, and the other 18 are scored. A pair counts if its label follows from the `BEFORE`, `CONTAINS` and `SIMULTANEOUS` links between events. The model is roberta-base, trained on TimeBank-Dense and adapted with TDD-Auto's labels. Of the 961 pairs with another label than `before`, the default gets 13.5%.
      credits: 'Labels: E3C.'
      table:
      - [Share of pairs with the right label, 'E3C: 3,424 pairs (95% interval by document)', '2,744 across sentences', 680 in one sentence, Before and after mixed up]
      - [The model and dates (`--narrative-weight 0`), 0.426 (0.37 to 0.47), '0.489', '0.172', '0.216']
      - [The order of the text alone, 0.719 (0.57 to 0.83), '0.864', '0.137', '0.029']
      - [Both (the default), 0.747 (0.62 to 0.84), '0.865', '0.269', '0.024']
labels:
  title: With a few labels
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
verdict:
  title: The verdict and audits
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
published:
  title: Published systems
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

        The encoder and the scale are as for negation. Three documents are scored, and the rules of `default` were written on this corpus. Two settings were fitted to the small encoder on the two documents that are not scored, after the recipes' own had failed to gain. `dev-tuned` has a rate of 2e-4, as at 5e-5 it gains 0.000. `ptst` has a temperature of 1: at the authors' 2.56 its charts let all 155 entity tokens of those documents go untagged, against 20 at 1, and it loses 0.042. `ynu-hpcc` has two small encoders in place of four.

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
    thesis:
      title: The thesis's methods for events, in short runs
      unseen: true
      command: spacy project run leaderboard . --vars.scale assets/leaderboard/two-cores.yml
      method: F1 less that of a distilroberta-base model trained on TimeBank, at one seed, on about 700 held-out events. Most runs trained on about 400 examples, so they reached only some of the labels given, and a point or two is noise. As in Naik's thesis, weighting the source data gains a little. Unlike there, DAFT loses on clinical text and self-training gains on it. No run only went on training on unweighted source data, so a gain of weighting may be that of further training.
      credits: 'Labels: TimeBank, LitBank and E3C.'
      table:
      - [Recipe, Labels given, LitBank, E3C]
      - ['`source-only`, F1', '', '0.453', '0.487']
      - ['`self-training`', '', '-0.018', '+0.084']
      - ['`dapt`', '', '-0.013', '+0.032']
      - ['`ada`', '', '-0.010', '+0.012']
      - ['`liw`', '', '+0.007', '+0.054']
      - ['`instance-weighting`', '', '+0.003', '+0.064']
      - ['`daft`', '', '+0.009', '-0.046']
      - ['`daft-syn`', '', '+0.009', '-0.004']
      - ['`active-learning`', '1,000', '+0.269', '']
      - ['`target-only`', '4,525', '+0.245', '']
      - ['`feda`', '4,525', '+0.096', '']
      - ['`source-and-target`', '4,525', '+0.096', '']
      - ['`multi-task`', '4,525', '+0.088', '']
      - ['`source-then-target`', '4,525', '+0.061', '']
formats:
  title: Formats
  tables:
    size:
      title: Memory and size of files
      unseen: true
      command: python -m benchmarks.formats CORPORA
      method: The first 300 MTSamples notes, repeated for the DocBins, with each of ten common findings as a mention. Memory is the growth of the peak after `import spacy`, on Linux.
      credits: 'Notes: MTSamples.'
      table:
      - [Measure, MB, Compared with]
      - [Memory to read a DocBin of 600 notes, '18', 11 (spaCy's own reader)]
      - ['Memory to read a DocBin of 6,000 notes', '24', 79 (spaCy's own reader)]
      - [A --compact CSV file of 300 notes, '0.240', 3.49 (whole notes)]
speed:
  title: Speed
  tables:
    negation:
      title: Negation, mentions a CPU second
      unseen: true
      command: python -m benchmarks.speed negation CORPORA --pipeline NAME PIPELINE ...
      method: Through `nlp.pipe`, from text to each entity's answer, beside negspaCy 1.1.0 in the same process. The text is the last 400 distinct sentences of hospital-notes, with one mention each. The student is the English one of the table of students, fitted on case reports. Its gate lets few of these sentences through, and it hands none over. The commands make no Docs for a pipeline of this package's components. One thread of an AMD EPYC, in CPU seconds; the median of passes taken in turns.
      credits: The text is NegEx's.
      table:
      - [System, Single sentences, Notes of 200]
      - [negspaCy, '19,050 (1.00 ×)', '5,110 (1.00 ×)']
      - ['spaCy alone, with no component', '36,399 (1.91 ×)', '53,997 (10.57 ×)']
      - [Rules, '10,549 (0.55 ×)', '13,484 (2.64 ×)']
      - ['Rules, without Docs', '21,037 (1.10 ×)', '18,633 (3.65 ×)']
      - [Student and rules, '7,158 (0.38 ×)', '9,367 (1.83 ×)']
    time:
      title: Time entities with their values, notes a CPU second
      unseen: true
      command: python -m benchmarks.speed time CORPORA --release PYTHON
      method: '`sfda_time_lexicon` and `sfda_time_cues` on 500 notes of MTSamples. The two versions take turns at 25 notes each. One thread of an AMD EPYC, in CPU seconds; the median of passes taken in turns.'
      table:
      - [Path, 282dfca, Now]
      - [As the commands run it, '78', 282 (3.6 ×)]
      - ['`nlp.pipe` on Docs', '95', 249 (2.6 ×)]
      - [With spaCy's tokenizer, '79', 146 (1.9 ×)]
    scale:
      title: Ten times the input
      unseen: true
      command: python -m benchmarks.speed scale CORPORA --pipeline NAME PIPELINE ...
      method: Multiples of the cost of 300 sentences of hospital-notes, as documents or as one note. Memory is that of `sfda annotate`, on 30,000 against 3,000. One thread of an AMD EPYC, in CPU seconds; the median of passes taken in turns.
      table:
      - [Pipeline, 'Time, 10 × documents', 'Time, 10 × length', 'Peak memory, 10 × documents']
      - [Negation rules, '7.9', '7.8', '1.00']
      - [Negation student, '7.8', '7.1', '1.00']
    ordering:
      title: Ordering
      unseen: true
      command: python benchmarks/ordering.py TimeBank TimebankDense.T3.txt TDDiscourse --work ordering-work
      method: Seconds to order all pairs of a document with the defaults, on two cores of an AMD EPYC. The process peaks at 1.2 GB.
      table:
      - [Document, roberta-base, distilroberta-base, The solver]
      - ['The median of TimeBank-Dense, 27 events', '0.9', '0.5', Proves its order best]
      - [100 events, '14.0', '4.1', Stops at its time limit with roberta-base]
      - ['300 events, 44,850 pairs', '18.2', '13.4', Stops at its time limit]
    startup:
      title: Start-up
      unseen: true
      command: python -m benchmarks.speed startup
      method: Whole processes. One thread of an AMD EPYC, in CPU seconds; the median of passes taken in turns.
      table:
      - [Command, CPU seconds, Ratio]
      - ['`import spacy`', '3.10', 1.00 ×]
      - ['`sfda annotate`, three notes, rules alone', '2.92', 0.94 ×]
      - ['The same, refusing an empty file', '0.43', 0.14 ×]
      - ['`sfda --help`', '0.24', 0.08 ×]
    students:
      title: Students
      unseen: true
      command: python -m benchmarks.speed students WORK --add NAME PIPELINE GOLD [TEXT] ...
      method: '`sfda compress --method student` at one seed, with no label. F1 is that of the whole pipeline. A student of mentions is fitted on the first 60% of the rows (of the first 1,600, for NUBes) and scored on the rest. The English teacher is the hospital-notes model after the `trust` step alone, so for assertion it decides no flag but negation; the rules were written with that corpus at hand. The events teacher and texts are made as in the events table. The speed-up is over the uncompressed pipeline, in CPU seconds of one thread, and comes partly from asking the model less. The student for time has not been measured.'
      credits: 'Labels: E3C, NUBes and LitBank.'
      table:
      - [Pipeline, F1, Student's F1, F1 between them, Speed-up]
      - ['Negation: model and rules, on case-reports', '0.831', '0.835', '0.948', 615 ×]
      - ['Negation: adapted to Spanish, on NUBes', '0.928', '0.926', '0.980', 187 ×]
      - ['Assertion: model and rules, on case-reports', '0.761', '0.778', '0.985', 514 ×]
      - ['Events: adapted to LitBank', '0.694', '0.678', '0.900', 6 ×]
    adapting:
      title: Adapting in float32
      unseen: true
      command: time sfda adapt negation case-reports.tsv --model SOURCE --output OUT --hardware.mixed_precision false
      method: One run of the default negation recipe with its report, from a distilroberta-base model to case-reports, without a teacher. Two cores of an AMD EPYC.
      credits: The text is E3C's.
      table:
      - [Mentions, Minutes, CPU minutes]
      - ['2,042', '2.8', '4.7']
gpu:
  title: On a GPU
  tables: {}
serve:
  title: Serving
  tables:
    service:
      title: The service
      unseen: true
      command: python -m benchmarks.integration CORPORA POSTGRESQL_URL
      method: '`clinical` with 15 terms, on 1,500 notes of one request each. The clients share the two cores. `annotate` is the Python function with its pipeline loaded.'
      credits: 'Notes: MTSamples.'
      table:
      - ['One short note, median ms', '32 clients, notes a second', '`annotate`, notes a second', Ratio, Requests dropped]
      - ['2.2', '237', '287', '0.830', '0']
    sql:
      title: '`find` on a database'
      unseen: true
      command: python -m benchmarks.integration CORPORA POSTGRESQL_URL
      method: Whole commands with 15 terms on two cores, one run each, from JSONL to JSONL and from NOTE to NOTE_NLP. The server runs on the same machine. The 500 notes are repeated.
      credits: 'Notes: MTSamples.'
      table:
      - [Notes, 'JSONL, notes a second', 'PostgreSQL, notes a second', Ratio, 'PostgreSQL run, peak MB']
      - ['3,000', '519', '480', '0.930', '141']
      - ['30,000', '514', '400', '0.780', '142']
