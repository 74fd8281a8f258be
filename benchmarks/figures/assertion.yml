title: Assertion
position: 30
tables:
  unread:
    title: F1 by flag
    unseen: true
    command: python -m benchmarks.assertion.accuracy CORPORA PEERS/medspacy/bin/python
    method: The two fifths of each corpus's documents that were set aside before any rule was written. Some flags have few mentions there, and the three hypothetical ones, which were read afterwards, have no cue. medspaCy 1.3.1 has ConText and its sectionizer. `clinical` is the built-in rules, which `sfda find` uses. No adapted pipeline has been scored with these rules.
    credits: 'Labels: the NegEx test kit (Chapman et al.), E3C (FBK), PHEE (Sun et al. 2022), and the MedCAT tutorials (CogStack).'
    table:
    - [Corpus and flag, With the flag, medspaCy, '`clinical`']
    - ['hospital-notes, historical', '58', '0.865', '0.901']
    - ['hospital-notes, hypothetical', '3', '0.000', '0.000']
    - ['case-reports, uncertain', '12', '0.154', '0.421']
    - ['phee, uncertain', '136', '0.337', '0.623']
    - ['mtsamples, not_affirmed', '18', '0.762', '0.900']
    - [Mean, '', '0.424', '0.569']
    headline:
    - [Job and test data, Other, Rules alone, sfda_spacy]
    - ['Assertion F1: mean over four corpora', 0.424 (medspaCy), '0.569', '0.569']
  all:
    title: F1 by flag, on whole corpora
    unseen: false
    command: python -m benchmarks.assertion.accuracy CORPORA PEERS/medspacy/bin/python
    method: All documents. The NegEx kit's rows are single sentences, so their section is often lost, and it counts social history as past. The sample notes' labels often call a relative's disease affirmed, which counts against both systems.
    credits: 'Labels: the NegEx test kit (Chapman et al.), E3C (FBK), PHEE (Sun et al. 2022), and the MedCAT tutorials (CogStack).'
    table:
    - [Corpus and flag, With the flag, medspaCy, '`clinical`']
    - ['hospital-notes, historical', '138', '0.757', '0.831']
    - ['hospital-notes, hypothetical', '31', '0.875', '0.949']
    - ['case-reports, uncertain', '34', '0.233', '0.525']
    - ['phee, uncertain', '339', '0.309', '0.639']
    - ['mtsamples, not_affirmed', '84', '0.772', '0.872']
    - [Mean, '', '0.589', '0.763']
  short-notes:
    title: The language of a short note
    unseen: true
    command: python -m benchmarks.assertion.short_notes CORPORA
    method: 'Distinct sentences of one to ten words, each as a note by itself: the half that was not read while the word lists were written. Its score was seen four times, and two English errors were read and mended. Some foreign ones are only a drug or a unit.'
    table:
    - [Corpus, English, Sentences, Taken for foreign]
    - [ex4cds-de, 'no', '153', '109']
    - [e3c-fr, 'no', '82', '71']
    - [nubes-es, 'no', '585', '493']
    - [ct-ebm-es, 'no', '370', '291']
    - [hospital-notes, 'yes', '205', '0']
    - [chia, 'yes', '559', '0']
    - [openi, 'yes', '1,903', '0']
    - [dysmorphology, 'yes', '643', '0']
    - [mtsamples, 'yes', '4,680', '0']
