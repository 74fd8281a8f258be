title: Speed
position: 140
tables:
  find:
    title: '`find` beside the release before'
    unseen: true
    command: python -m benchmarks.speed find CORPORA --release PYTHON
    method: Whole commands from CSV to CSV, on the 500 MTSamples notes with a date and one of 200 patients each, and on ten copies of them. Each further copy of a note starts at another sentence and has a new name in it, so no two texts are equal. In brackets is the speed against release 0.2.0, which finds no variants or values, checks no language and keeps no checkpoints. The first run also fills the cache of rules. The further notes are the last 4,500, without start-up. The rare term is in one note of the 500. Nothing is compiled. One thread of an AMD EPYC, in CPU seconds; the median of passes taken in turns.
    table:
    - [Search, 500 notes, '500, first run', '5,000 notes', Further notes a CPU second, CPU hours for a million, 'Time, 10 × notes', 'Peak memory, 10 × notes']
    - [15 common terms, 1.32 s (1.30 ×), 1.65 s (1.04 ×), 8.07 s (1.25 ×), 667 (1.24 ×), '0.42', '6.1', '1.02']
    - [One rare term, 0.50 s (1.98 ×), 0.75 s (1.32 ×), 0.77 s (2.88 ×), '16,360 (4.49 ×)', '0.02', '1.6', '1.01']
  languages:
    title: '`find` in another language'
    unseen: true
    command: python -m benchmarks.speed languages CORPORA --work WORK --pipeline CORPUS ADAPTED ...
    method: The steps of `find`, without start-up, reading or writing, on notes of 20 rows of a corpus and their 15 commonest mentions as terms. The English rules run on the same notes. ADAPTED is the folder of `sfda adapt assertion` on all of the text, with no label. The student is that of `sfda compress --method student` on one half, at one seed, and speed and F1 are measured on the other. Its settings were chosen on the first half of NUBes. It is fitted on 1,262 Spanish, 474 Japanese and 191 German mentions; with under 200, it hands over most. One mention can move a rare flag's F1 by 0.03. One thread of an AMD EPYC, in CPU seconds; the median of passes taken in turns.
    credits: 'Text and labels: NUBes, Real-MedNLP (NTCIR-16) and Ex4CDS (Roller et al. 2022).'
    table:
    - [Corpus, System, Notes a CPU second, Speed, 'F1, negated', 'F1, uncertain', 'F1, historical']
    - [Spanish notes, English rules, '182', 1.00 ×, '0.701', '0.115', '']
    - [Spanish notes, Induced rules, '217', 1.19 ×, '0.936', '0.667', '']
    - [Spanish notes, Student, '66', 0.36 ×, '0.951', '0.627', '']
    - [Spanish notes, Adapted pipeline, '6', 0.03 ×, '0.957', '0.587', '']
    - [Japanese case reports, English rules, '153', 1.00 ×, '0.000', '0.000', '']
    - [Japanese case reports, Induced rules, '158', 1.03 ×, '0.609', '0.650', '']
    - [Japanese case reports, Student, '59', 0.39 ×, '0.655', '0.652', '']
    - [Japanese case reports, Adapted pipeline, '8', 0.05 ×, '0.742', '0.492', '']
    - [German notes, English rules, '137', 1.00 ×, '0.000', '0.000', '0.071']
    - [German notes, Induced rules, '149', 1.09 ×, '0.882', '0.000', '0.105']
    - [German notes, Student, '8', 0.05 ×, '0.865', '0.364', '0.590']
    - [German notes, Adapted pipeline, '4', 0.03 ×, '0.865', '0.391', '0.571']
  negation:
    title: Negation, mentions a CPU second
    unseen: true
    command: python -m benchmarks.speed negation CORPORA --pipeline NAME PIPELINE ...
    method: Through `nlp.pipe`, from text to each entity's answer, beside negspaCy 1.1.0 in the same process. The text is the last 400 distinct sentences of hospital-notes, with one mention each. A row for a student is the English one of the table of students, from case reports. Its gate lets few of these sentences through, and it hands none over. The commands make no Docs for a pipeline of this package's components. One thread of an AMD EPYC, in CPU seconds; the median of passes taken in turns.
    credits: The text is NegEx's.
    table:
    - [System, Single sentences, Notes of 200]
    - [negspaCy, '28,565 (1.00 ×)', '6,656 (1.00 ×)']
    - ['spaCy alone, with no component', '58,110 (2.03 ×)', '72,474 (10.89 ×)']
    - [Rules, '16,328 (0.57 ×)', '15,304 (2.30 ×)']
    - ['Rules, without Docs', '27,247 (0.95 ×)', '21,302 (3.20 ×)']
    - [Student and rules, '11,131 (0.39 ×)', '9,527 (1.43 ×)']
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
  students:
    title: Students
    unseen: true
    command: python -m benchmarks.speed students WORK --add NAME PIPELINE GOLD [TEXT] ...
    method: '`sfda compress --method student` at one seed, with no label. F1 is that of the whole pipeline. The student is fitted on the first 60% of the rows and scored on the rest. Its teacher is the multilingual MiniLM, trained on hospital-notes and adapted by the steps `induce`, `weigh` and `trust` alone. The rules were written with this corpus at hand, and decide nearly all of it. The speed-up is over the uncompressed pipeline, in CPU seconds of one thread, and comes mostly from asking the model less.'
    credits: 'Labels: E3C.'
    table:
    - [Pipeline, F1, Student's F1, F1 between them, Speed-up]
    - ['Negation: model and rules, on case-reports', '0.846', '0.846', '1.000', 308 ×]
  processes:
    title: '`find` in two processes'
    unseen: true
    command: python -m benchmarks.speed processes CORPORA
    method: Wall time of whole commands with 15 common terms, on copies of the 500 MTSamples notes. One run each on two cores of an AMD EPYC, which the reading process shares with the workers. Both runs write the same bytes.
    table:
    - [Processes, Notes, Seconds, Speed, Hours for a million]
    - ['1', '30,000', '48', 1.00 ×, '0.44']
    - ['2', '30,000', '26', 1.86 ×, '0.24']
  time-student:
    title: The student for time
    unseen: true
    command: python -m benchmarks.thesis CORPORA WORK time-student --seeds 1 --record
    method: '`sfda compress --method student` at one seed, with no label. The teacher has no rules, so that none answers for the student: all-MiniLM-L6-v2, trained on news. The student learns from 12 food-security reports, and both are scored on 5 others. The speed-up is over that small teacher, in CPU seconds.'
    credits: 'Labels: SemEval-2021 Task 10.'
    table:
    - [Pipeline, F1, Student's F1, F1 between them, Speed-up]
    - [Time, '0.821', '0.814', '0.951', 19 ×]
  startup:
    title: Start-up
    unseen: true
    command: python -m benchmarks.speed startup
    method: Whole processes. One thread of an AMD EPYC, in CPU seconds; the median of passes taken in turns.
    table:
    - [Command, CPU seconds, Ratio]
    - ['`import spacy`', '2.45', 1.00 ×]
    - ['`sfda annotate`, three notes, rules alone', '2.25', 0.92 ×]
    - ['The same, refusing an empty file', '0.18', 0.08 ×]
    - ['`sfda --help`', '0.16', 0.06 ×]
  time:
    title: Time entities with their values, notes a CPU second
    unseen: true
    command: python -m benchmarks.speed time CORPORA
    method: '`sfda_time_lexicon` and `sfda_time_cues` on 500 notes of MTSamples. One thread of an AMD EPYC, in CPU seconds; the median of passes taken in turns.'
    table:
    - [Path, Notes a CPU second]
    - [As the commands run it, '427']
    - [With spaCy's tokenizer, '227']
