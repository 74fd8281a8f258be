title: Source-free domain adaptation for negation and time expressions
description: >
  `demo` and `offline` run in minutes. `all` adapts and packages models on public corpora, the
  `results-` workflows measure the README's figures, and `leaderboard` and `thesis` repeat the papers'
  experiments. docs/reproduce.md describes them. `spacy project assets` is optional, because a
  workflow downloads what it lacks.

# An override needs the folder: spacy project run all . --vars.seed 1
vars:
  seed: 0
  # -1 is the CPU with configs/hardware/cpu.cfg. A GPU's number brings configs/hardware/gpu.cfg.
  gpu_id: -1
  base: distilbert/distilroberta-base
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  demo_base: sentence-transformers/all-MiniLM-L6-v2
  work: work
  # A local copy of the corpora, to use in place of downloading them.
  corpora: ""
  # Hub names or folders of source models, to use in place of training them.
  news_model: ""
  case_reports_model: ""
  hospital_notes_model: ""
  abstracts_model: ""
  timebank_model: ""
  # For `leaderboard`. Lists have commas between their items, and "" means all.
  pairs: ""
  recipes: ""
  seeds: "0"
  # A file of overrides that shrink the runs, such as assets/leaderboard/two-cores.yml.
  scale: ""
  # For `official`. The data folder holds negation/ and time/.
  official_data: ""
  tasks: negation,time
  recipe: default
  # In place of `recipe`, for one task.
  negation_recipe: ""
  time_recipe: ""
  negation_checkpoint: tmills/roberta_sfda_sharpseed
  time_checkpoint: clulab/roberta-timex-semeval
  # Labelled development data, for the recipes that train on it.
  negation_labels: ""
  time_labels: ""
  # For `results-assertion`: a Python with medspaCy, as benchmarks/requirements.txt describes.
  medspacy: ""
  # For `results-speed`: how many notes the two processes read.
  speed_notes: 30000
  # For `results-ordering`.
  ordering_base: FacebookAI/roberta-base
  # For `nli`: labelled pairs, whose labels only score, and an NLI checkpoint. `results-nli` takes
  # that too.
  nli_pairs: assets/demo/nli-pairs.csv
  nli_model: cross-encoder/nli-deberta-v3-xsmall
  # For `entities`. The data is synthetic unless you name your own, with a map for its types.
  entities_model: dslim/bert-base-NER
  entities_data: assets/demo/entities.jsonl
  entities_label_map: assets/demo/entities-map.json

# scripts/run.py and the manual show each one's comment. After a change: python -m scripts.workflows
workflows:
  # Finds patients in English notes, then learns Italian from notes alone, and scores that
  demo: [demo-find, demo-adapt, demo-scores]
  # Trains, adapts and scores on a synthetic corpus, whose scores say nothing about real notes
  offline:
    [offline-find, offline-prepare, offline-train, offline-adapt, offline-evaluate, offline-scores]
  # Adapts that corpus's negation model to assertion
  assertion: [offline-prepare, offline-train, assertion-adapt]
  # Adapts an inference model to `nli_pairs`, scores it and both baselines, and runs the stress tests
  nli: [nli-adapt, nli-evaluate]
  # Adapts an entity recogniser on the text of `entities_data`, and scores it on that file's labels
  entities: [entities-adapt, entities-evaluate]
  # Trains, adapts and scores negation and time on public corpora, and packages the pipelines as wheels
  all:
    - fetch
    - prepare
    - train-news
    - train-case-reports
    - train-hospital-notes
    - adapt-food-security
    - adapt-hospital-notes
    - adapt-case-reports
    - evaluate
    - package
    - scores
  # Compares every recipe on public pairs, with half of each target's labels kept for scoring
  leaderboard:
    - fetch
    - prepare
    - train-news
    - train-case-reports
    - train-hospital-notes
    - train-abstracts
    - train-timebank
    - leaderboard-runs
  # Repeats the thesis's experiments at a size for one core. It needs `en_core_web_sm`.
  thesis: [measure-thesis]
  # Writes `submission.zip` for the shared task, from its `negation/test.tsv` and `time/NAME/NAME`
  official: [official-submission]
  # Negation in English, and the README's row for time
  results-english: [measure-english]
  # The README's rows for other languages
  results-languages: [measure-languages]
  # The README's row for assertion, beside medspaCy if `medspacy` names a Python that has it
  results-assertion: [train-assertion-source, measure-assertion]
  # The README's row for time values
  results-time-values: [measure-time-values]
  # The README's row for the values of mentions
  results-values: [measure-values]
  # The README's row for entities
  results-entities: [measure-entities]
  # The README's row for inference
  results-nli: [measure-nli]
  # The README's rows for events
  results-events: [fetch, prepare, train-timebank, measure-events]
  # The README's rows for ordering
  results-ordering: [measure-ordering]
  # What corrections and labels gain on other documents
  results-corrections: [measure-corrections]
  # The speed of start-up, time values, `find` in two processes, and negation. It needs negspaCy.
  results-speed: [measure-speed]

# `spacy project assets` can neither check out a commit nor fail on a wrong checksum, so the next step
# verifies what it got, and takes `commit` where that differs. `checksums` lists the files that are
# used, with their SHA-256. `local` is the asset's folder within vars.corpora.
assets:
  - dest: assets/downloads/news-labels
    description: The practice labels of SemEval-2021 Task 10 (ODbL)
    git:
      repo: &task https://github.com/Machine-Learning-for-Medical-Language/source-free-domain-adaptation
      branch: master
      path: practice_data/time
    commit: &task_commit a3417197abfb6abc7b7883771afc73dd553cb950
    checksums: assets/corpora/news-labels.sha256
    local: time/news
  - dest: assets/downloads/news-text
    description: TimeBank, AQUAINT and TempEval-3 documents, in TimeML
    git:
      repo: &timeml https://github.com/qiangning/StructTempRel-EMNLP17
      branch: master
      path: data/TempEval3
    commit: &timeml_commit d6518a5a79d940d749c95ee5b72830714b132238
    checksums: assets/corpora/news-text.sha256
    local: timeml
  - dest: assets/downloads/food-security-text
    description: The test reports of SemEval-2021 Task 10 (the repository is Apache-2.0)
    git:
      repo: *task
      branch: master
      path: test_text/time
    commit: *task_commit
    checksums: assets/corpora/food-security-text.sha256
    local: time/food-security/unlabelled
  - dest: assets/downloads/food-security-labels
    description: The labels of five of those reports
    git:
      repo: *task
      branch: master
      path: test_data/time
    commit: *task_commit
    checksums: assets/corpora/food-security-labels.sha256
    local: time/food-security/dev
  - dest: assets/downloads/negex
    description: Reports 1 to 60 of the NegEx test kit
    git:
      repo: https://github.com/chapmanbe/negex
      branch: master
      path: negex.python/Annotations-1-120.txt
    commit: d136b972b5d214959807ad5de1881a3225541fe7
    last_report: 60
    checksums: assets/corpora/negex.sha256
    local: upstream/negex
  - dest: assets/downloads/e3c
    description: The English training documents of the E3C corpus (CC BY-NC)
    git:
      repo: https://github.com/hltfbk/E3C-Corpus
      branch: main
      path: data_annotation/English/layer1
    commit: 8196181eacd5d65828d324dcc63970c503aff5e9
    checksums: assets/corpora/e3c.sha256
    local: upstream/e3c
  - dest: assets/downloads/bionlp
    description: The development set of BioNLP 2013 Cancer Genetics (CC BY-SA 3.0)
    git:
      repo: https://github.com/openbiocorpora/bionlp-st-2013-cg
      branch: master
      path: original-data/devel
    commit: b4a603dee25bd6ac5636017c2be41fd2edc52a3e
    checksums: assets/corpora/bionlp.sha256
    local: upstream/bionlp-cg-devel
  - dest: assets/downloads/timebank
    description: The 183 documents of TimeBank, with their events
    git:
      repo: *timeml
      branch: master
      path: data/TempEval3
    commit: *timeml_commit
    checksums: assets/corpora/timebank.sha256
    local: timeml/TimeBank
  - dest: assets/downloads/litbank
    description: The events of 67 of LitBank's 100 literary texts (CC BY 4.0)
    git:
      repo: https://github.com/dbamman/litbank
      branch: master
      path: events/tsv
    commit: 3e50db0ffc033d7ccbb94f4d88f6b99210328ed8
    checksums: assets/corpora/litbank.sha256
    local: events/litbank
  - dest: assets/downloads/timebank-dense
    description: The links of TimeBank-Dense, from the copy in CATENA
    extra: true
    git:
      repo: https://github.com/paramitamirza/CATENA
      branch: master
      path: data
    commit: 2d826899876ff46c4523875537e9c64f483995ec
    checksums: assets/corpora/timebank-dense.sha256
    local: ordering
  - dest: assets/downloads/tddiscourse
    description: The links of TDD-Auto and TDD-Man
    extra: true
    git:
      repo: https://github.com/aakanksha19/TDDiscourse
      branch: master
      path: ""
    commit: f593085388ccff29e752f45f48a5dd618a6d0fbd
    checksums: assets/corpora/tddiscourse.sha256
    local: ordering/tddiscourse

# Importing torch takes seconds, so each script runs its `sfda` commands in one process.
# On Windows spaCy passes an argument's quotes on, and `python -m scripts` takes them off.
commands:
  - name: fetch
    help: Verify the public corpora, from vars.corpora, `spacy project assets` or a download
    script:
      - python -m scripts fetch "${vars.work}/published" --local "${vars.corpora}"
    deps: [assets/corpora]
    outputs: ["${vars.work}/published"]

  - name: prepare
    help: Convert the corpora from their published form
    script:
      - python -m scripts prepare "${vars.work}/published" "${vars.work}/corpus"
    deps: ["${vars.work}/published"]
    outputs: ["${vars.work}/corpus"]

  - name: train-news
    help: Train a time model on news, or fetch vars.news_model
    script:
      - >-
        python -m scripts source time "${vars.work}/corpus/news"
        "${vars.work}/source/news" --base "${vars.base}"
        --model "${vars.news_model}" --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.work}/corpus
      - sfda_spacy/tasks/time/train.cfg
      - configs/hardware
    outputs:
      - ${vars.work}/source/news

  - name: train-case-reports
    help: Train a negation model on case reports, or fetch vars.case_reports_model
    script:
      - >-
        python -m scripts source negation "${vars.work}/corpus/case-reports.tsv"
        "${vars.work}/source/case-reports" --base "${vars.base}"
        --model "${vars.case_reports_model}" --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.work}/corpus
      - sfda_spacy/tasks/negation/train.cfg
      - configs/hardware
    outputs:
      - ${vars.work}/source/case-reports

  - name: train-hospital-notes
    help: Train a negation model on hospital notes, or fetch vars.hospital_notes_model
    script:
      - >-
        python -m scripts source negation "${vars.work}/corpus/hospital-notes.tsv"
        "${vars.work}/source/hospital-notes" --base "${vars.base}"
        --model "${vars.hospital_notes_model}" --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.work}/corpus
      - sfda_spacy/tasks/negation/train.cfg
      - configs/hardware
    outputs:
      - ${vars.work}/source/hospital-notes

  - name: train-abstracts
    help: Train a negation model on abstracts, or fetch vars.abstracts_model
    script:
      - >-
        python -m scripts source negation "${vars.work}/corpus/abstracts.tsv"
        "${vars.work}/source/abstracts" --base "${vars.base}"
        --model "${vars.abstracts_model}" --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.work}/corpus
      - sfda_spacy/tasks/negation/train.cfg
      - configs/hardware
    outputs:
      - ${vars.work}/source/abstracts

  - name: train-timebank
    help: Train an event model on TimeBank, or fetch vars.timebank_model
    script:
      - >-
        python -m scripts source events "${vars.work}/corpus/timebank.jsonl"
        "${vars.work}/source/timebank" --base "${vars.base}"
        --model "${vars.timebank_model}" --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.work}/corpus
      - sfda_spacy/tasks/events/train.cfg
      - configs/hardware
    outputs:
      - ${vars.work}/source/timebank

  - name: adapt-food-security
    help: Adapt the news model to food-security, and build both baselines
    script:
      - >-
        python -m scripts adapt time "${vars.work}/corpus/food-security/unlabelled"
        "${vars.work}/source/news" "${vars.work}/runs/food-security"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.work}/corpus
      - ${vars.work}/source/news
      - configs/base.cfg
      - configs/hardware
      - configs/source_free
      - sfda_spacy/tasks/time/recipes
    outputs:
      - ${vars.work}/runs/food-security

  - name: adapt-hospital-notes
    help: Adapt the case-reports model to hospital-notes, and build both baselines
    script:
      - >-
        python -m scripts adapt negation "${vars.work}/corpus/hospital-notes.tsv"
        "${vars.work}/source/case-reports" "${vars.work}/runs/hospital-notes"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.work}/corpus
      - ${vars.work}/source/case-reports
      - configs/base.cfg
      - configs/hardware
      - configs/source_free
      - sfda_spacy/tasks/negation/recipes
    outputs:
      - ${vars.work}/runs/hospital-notes

  - name: adapt-case-reports
    help: Adapt the hospital-notes model to case-reports, and build both baselines
    script:
      - >-
        python -m scripts adapt negation "${vars.work}/corpus/case-reports.tsv"
        "${vars.work}/source/hospital-notes" "${vars.work}/runs/case-reports"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.work}/corpus
      - ${vars.work}/source/hospital-notes
      - configs/base.cfg
      - configs/hardware
      - configs/source_free
      - sfda_spacy/tasks/negation/recipes
    outputs:
      - ${vars.work}/runs/case-reports

  - name: evaluate
    help: Score every pipeline on its target's labels
    script:
      - >-
        python -m scripts evaluate "${vars.work}/scores.json" --gpu-id ${vars.gpu_id}
        "${vars.work}/runs/food-security" "${vars.work}/corpus/food-security/dev"
        "${vars.work}/runs/hospital-notes" "${vars.work}/corpus/hospital-notes.tsv"
        "${vars.work}/runs/case-reports" "${vars.work}/corpus/case-reports.tsv"
    deps:
      - ${vars.work}/corpus
      - ${vars.work}/runs
    outputs:
      - ${vars.work}/scores.json

  - name: package
    help: Build a wheel of each adapted pipeline
    script:
      - python -m scripts package "${vars.work}/runs" "${vars.work}/packages"
    deps:
      - ${vars.work}/runs
    outputs:
      - ${vars.work}/packages

  - name: scores
    help: Print the scores
    script:
      - python -m scripts scores "${vars.work}/scores.json"
    deps:
      - ${vars.work}/scores.json

  # It names no outputs, because it knows better than project.lock which runs are finished.
  - name: leaderboard-runs
    help: Run and score every recipe on the public pairs, and write the tables and plots
    script:
      - >-
        python -m scripts leaderboard "${vars.work}/corpus" "${vars.work}/source"
        "${vars.work}/leaderboard" --pairs "${vars.pairs}" --recipes "${vars.recipes}"
        --seeds "${vars.seeds}" --scale "${vars.scale}" --refresh --gpu-id ${vars.gpu_id}

  # These keep their finished runs, and go on from them.
  - name: measure-english
    help: Adapt and score negation and time on two English pairs
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        negation/hospital-notes negation/case-reports time/
      - >-
        python -m benchmarks.learning "${vars.work}/corpora" --output "${vars.work}/results/english"
        --pairs hospital-notes--case-reports news--food-security
        --variants source-only rules-only default --seeds ${vars.seed}
        --base "${vars.base}" --gpu-id ${vars.gpu_id}

  - name: measure-languages
    help: Adapt with no checkpoint, and score in German, Spanish, French and Japanese
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        negation/hospital-notes languages/ex4cds-de languages/nubes-es languages/e3c-fr
        languages/ct-ebm-es languages/medtxt-cr-ja
      - >-
        python -m benchmarks.languages "${vars.work}/corpora" --output "${vars.work}/results/languages"
        --encoder "${vars.encoder}" --trained --seeds ${vars.seed}

  - name: train-assertion-source
    help: Train the negation model that measure-assertion adapts, or fetch vars.hospital_notes_model
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        negation/hospital-notes
      - >-
        python -m scripts source negation "${vars.work}/corpora/negation/hospital-notes.tsv"
        "${vars.work}/source/assertion" --base "${vars.base}"
        --model "${vars.hospital_notes_model}" --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    outputs:
      - ${vars.work}/source/assertion

  - name: measure-assertion
    help: Score the built-in assertion rules and an adapted pipeline on four corpora
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        assertion/hospital-notes assertion/case-reports assertion/phee assertion/mtsamples
      - >-
        python -m benchmarks.assertion.adapt "${vars.work}/corpora"
        "${vars.work}/source/assertion" "${vars.work}/results/assertion"
      - >-
        python -m benchmarks.assertion.accuracy "${vars.work}/corpora" "${vars.medspacy}"
        --run "${vars.work}/results/assertion"

  - name: measure-time-values
    help: Score the values of time expressions on the tests of Recognizers-Text
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        time-values/
      - >-
        python -m benchmarks.time.suite "${vars.work}/corpora/time-values/recognizers.jsonl"

  - name: measure-values
    help: Score the values that measures get
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        values/
      - >-
        python -m benchmarks.values.measures "${vars.work}/corpora"

  - name: measure-entities
    help: Adapt and score an entity recogniser on seven corpora
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        entities/
      - >-
        python -m benchmarks.entities "${vars.work}/corpora/entities"
        "${vars.work}/results/entities" unlabelled

  - name: measure-nli
    help: Adapt and score an inference model on EQUATE
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        nli/
      - >-
        python -m benchmarks.nli "${vars.work}/corpora" --output "${vars.work}/results/nli"
        --model "${vars.nli_model}"

  - name: measure-events
    help: Adapt the TimeBank model to LitBank and E3C, and score it
    script:
      - >-
        python -m scripts leaderboard "${vars.work}/corpus" "${vars.work}/source"
        "${vars.work}/results/events" --pairs timebank-to-litbank,timebank-to-e3c
        --recipes source-only,rules-only,default --seeds "${vars.seeds}" --gpu-id ${vars.gpu_id}

  - name: measure-ordering
    help: Train and score the order of events on TDDiscourse
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        timeml/ ordering/
      - >-
        python -m benchmarks.ordering "${vars.work}/corpora/timeml/TimeBank"
        "${vars.work}/corpora/ordering/TimebankDense.T3.txt"
        "${vars.work}/corpora/ordering/tddiscourse"
        --work "${vars.work}/results/ordering" --base "${vars.ordering_base}" --parts table

  - name: measure-corrections
    help: Learn from the labels of some documents, and score on the others
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        assertion/ languages/ex4cds-de languages/ct-ebm-es languages/medtxt-cr-ja languages/nubes-es
      - >-
        python -m benchmarks.corrections "${vars.work}/corpora"
        --output "${vars.work}/results/corrections"

  - name: measure-speed
    help: Time the commands and the rules on this machine
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        text/ negation/hospital-notes
      - python -m benchmarks.speed startup --dry
      - python -m benchmarks.speed time "${vars.work}/corpora" --dry
      - python -m benchmarks.speed processes "${vars.work}/corpora" --notes ${vars.speed_notes} --dry
      - python -m benchmarks.speed negation "${vars.work}/corpora" --dry

  - name: measure-thesis
    help: Run the thesis's experiments, and print their tables
    script:
      - >-
        python -m scripts corpora "${vars.work}/corpora" --local "${vars.corpora}"
        negation/ time/ timeml/ events/ upstream/ nli/
      - python -m benchmarks.thesis "${vars.work}/corpora" "${vars.work}/thesis"

  - name: official-submission
    help: Adapt the official checkpoints to the task's test data, and write submission.zip
    script:
      - >-
        python -m scripts official "${vars.work}/official" --data "${vars.official_data}"
        --tasks "${vars.tasks}" --recipe "${vars.recipe}"
        --negation-recipe "${vars.negation_recipe}" --time-recipe "${vars.time_recipe}"
        --negation-checkpoint "${vars.negation_checkpoint}"
        --time-checkpoint "${vars.time_checkpoint}"
        --negation-labels "${vars.negation_labels}" --time-labels "${vars.time_labels}"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}

  - name: nli-adapt
    help: Adapt an inference model to vars.nli_pairs, and build both baselines
    script:
      - >-
        python -m scripts adapt nli "${vars.nli_pairs}" "${vars.nli_model}"
        "${vars.work}/nli/runs/pairs" --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.nli_pairs}
      - sfda_spacy/tasks/nli
    outputs:
      - ${vars.work}/nli/runs

  - name: nli-evaluate
    help: Score the inference pipelines, and run the six stress tests beside the source model
    script:
      - >-
        python -m scripts evaluate "${vars.work}/nli/scores.json" --gpu-id ${vars.gpu_id}
        "${vars.work}/nli/runs/pairs" "${vars.nli_pairs}"
      - python -m scripts scores "${vars.work}/nli/scores.json"
      - >-
        python -m sfda_spacy stress "${vars.work}/nli/runs/pairs/default/model" "${vars.nli_pairs}"
        --compare "${vars.work}/nli/runs/pairs/source-only/model" --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.work}/nli/runs

  - name: demo-find
    help: Find who has what in the English example, with no model
    script:
      - python -m scripts demo-find assets/example "${vars.work}/demo/english"
    deps:
      - assets/example
    outputs:
      - ${vars.work}/demo/english

  - name: demo-adapt
    help: Adapt to the Italian example, with no checkpoint and no label
    script:
      - >-
        python -m sfda_spacy adapt assertion assets/italian/notes.csv --terms assets/italian/terms.csv
        --model "${vars.encoder}" --output "${vars.work}/demo/italian" --force
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - assets/italian
    outputs:
      - ${vars.work}/demo/italian

  - name: demo-scores
    help: Print a table of the Italian patients, and the scores before and after adapting
    script:
      - >-
        python -m scripts demo-scores assets/italian "${vars.work}/demo/italian"
        "${vars.work}/demo/patients.csv" --encoder "${vars.encoder}"

  - name: offline-find
    help: Find who has what in the synthetic notes, with no model
    script:
      - python -m scripts demo-find assets/example "${vars.work}/offline/find"
    deps:
      - assets/example
    outputs:
      - ${vars.work}/offline/find

  - name: assertion-adapt
    help: Adapt the synthetic negation model to assertion, and score its negation on the ward notes
    script:
      - >-
        python -m scripts adapt assertion "${vars.work}/offline/corpus/negation-unlabelled.jsonl"
        "${vars.work}/offline/source/negation" "${vars.work}/assertion/runs"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
      - >-
        python -m scripts evaluate "${vars.work}/assertion/scores.json" --gpu-id ${vars.gpu_id}
        "${vars.work}/assertion/runs" "${vars.work}/offline/corpus/negation-target.jsonl"
      - python -m scripts scores "${vars.work}/assertion/scores.json" --synthetic
    deps:
      - ${vars.work}/offline/corpus
      - ${vars.work}/offline/source
      - sfda_spacy/tasks/assertion
    outputs:
      - ${vars.work}/assertion

  - name: entities-adapt
    help: Adapt vars.entities_model to the text of vars.entities_data, and build the baseline
    script:
      - >-
        python -m sfda_spacy adapt entities "${vars.entities_data}" --recipe source-only
        --model "${vars.entities_model}" --output "${vars.work}/entities/source-only" --force
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
      - >-
        python -m sfda_spacy adapt entities "${vars.entities_data}" --recipe default
        --model "${vars.entities_model}" --output "${vars.work}/entities/default" --force
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.entities_data}
      - sfda_spacy/tasks/entities
    outputs:
      - ${vars.work}/entities

  - name: entities-evaluate
    help: Compare the adapted entity recogniser with its source
    script:
      - >-
        python -m sfda_spacy evaluate "${vars.work}/entities/default/model" "${vars.entities_data}"
        --compare "${vars.work}/entities/source-only/model"
        --label-map "${vars.entities_label_map}" --gpu-id ${vars.gpu_id}

  - name: offline-prepare
    help: Convert the synthetic corpus to JSONL
    script:
      - python -m scripts demo-prepare assets/demo "${vars.work}/offline/corpus"
    deps:
      - assets/demo
    outputs:
      - ${vars.work}/offline/corpus

  - name: offline-train
    help: Train two small source models on the synthetic case summaries and news
    script:
      - >-
        python -m scripts source negation "${vars.work}/offline/corpus/negation-source.jsonl"
        "${vars.work}/offline/source/negation" --base "${vars.demo_base}"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
        --training.learn_rate 1e-4 --training.min_steps 80
      - >-
        python -m scripts source time "${vars.work}/offline/corpus/time-source.jsonl"
        "${vars.work}/offline/source/time" --base "${vars.demo_base}"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
        --training.learn_rate 3e-4 --training.min_steps 150
    deps:
      - ${vars.work}/offline/corpus
      - configs/hardware
    outputs:
      - ${vars.work}/offline/source

  - name: offline-adapt
    help: Adapt them to the synthetic ward notes, and build both baselines
    script:
      - >-
        python -m scripts adapt negation "${vars.work}/offline/corpus/negation-unlabelled.jsonl"
        "${vars.work}/offline/source/negation" "${vars.work}/offline/runs/negation"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
      - >-
        python -m scripts adapt time "${vars.work}/offline/corpus/time-unlabelled.jsonl"
        "${vars.work}/offline/source/time" "${vars.work}/offline/runs/time"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.work}/offline/corpus
      - ${vars.work}/offline/source
      - configs/base.cfg
      - configs/hardware
      - configs/source_free
      - sfda_spacy/tasks/negation/recipes
      - sfda_spacy/tasks/time/recipes
      - sfda_spacy/tasks/events/recipes
      - sfda_spacy/tasks/ordering/recipes
    outputs:
      - ${vars.work}/offline/runs

  - name: offline-evaluate
    help: Score the synthetic corpus's pipelines
    script:
      - >-
        python -m scripts evaluate "${vars.work}/offline/scores.json" --gpu-id ${vars.gpu_id}
        "${vars.work}/offline/runs/negation" "${vars.work}/offline/corpus/negation-target.jsonl"
        "${vars.work}/offline/runs/time" "${vars.work}/offline/corpus/time-target.jsonl"
    deps:
      - ${vars.work}/offline/corpus
      - ${vars.work}/offline/runs
    outputs:
      - ${vars.work}/offline/scores.json

  - name: offline-scores
    help: Print their scores
    script:
      - python -m scripts scores "${vars.work}/offline/scores.json" --synthetic
    deps:
      - ${vars.work}/offline/scores.json
