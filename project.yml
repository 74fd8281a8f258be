title: Source-free domain adaptation for negation and time expressions
description: >
  `demo` trains and adapts small models on a synthetic corpus, in minutes. `all` does the same on
  public corpora, and packages the pipelines. `leaderboard` compares every recipe on those corpora,
  and `official` writes a submission to the shared task. docs/recipes.md describes them.

# An override needs the folder: spacy project run all . --vars.seed 1
vars:
  seed: 0
  # -1 is the CPU with configs/hardware/cpu.cfg. A GPU's number brings configs/hardware/gpu.cfg.
  gpu_id: -1
  base: distilbert/distilroberta-base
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
  # For `nli`: labelled pairs, whose labels only score, and an NLI checkpoint.
  nli_pairs: assets/demo/nli-pairs.csv
  nli_model: cross-encoder/nli-deberta-v3-xsmall
  # For `entities`. The data is synthetic unless you name your own, with a map for its types.
  entities_model: dslim/bert-base-NER
  entities_data: assets/demo/entities.jsonl
  entities_label_map: assets/demo/entities-map.json

workflows:
  demo: [demo-find, demo-prepare, demo-train, demo-adapt, demo-evaluate, demo-scores]
  assertion: [demo-prepare, demo-train, assertion-adapt]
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
  leaderboard:
    - fetch
    - prepare
    - train-news
    - train-case-reports
    - train-hospital-notes
    - train-abstracts
    - train-timebank
    - leaderboard-runs
  official: [official-submission]
  nli: [nli-adapt, nli-evaluate]
  entities: [entities-adapt, entities-evaluate]

# The `fetch` command reads these, because `spacy project assets` can neither check out a commit
# nor fail on a wrong checksum. `checksums` lists the files that are used, with their SHA-256.
# `local` is the asset's folder within vars.corpora.
assets:
  - dest: ${vars.work}/published/news-labels
    description: The practice labels of SemEval-2021 Task 10 (ODbL)
    repo: &task https://github.com/Machine-Learning-for-Medical-Language/source-free-domain-adaptation
    commit: &task_commit a3417197abfb6abc7b7883771afc73dd553cb950
    path: practice_data/time
    checksums: assets/corpora/news-labels.sha256
    local: time/news
  - dest: ${vars.work}/published/news-text
    description: TimeBank, AQUAINT and TempEval-3 documents, in TimeML
    repo: &timeml https://github.com/qiangning/StructTempRel-EMNLP17
    commit: &timeml_commit d6518a5a79d940d749c95ee5b72830714b132238
    path: data/TempEval3
    checksums: assets/corpora/news-text.sha256
    local: timeml
  - dest: ${vars.work}/published/food-security-text
    description: The test reports of SemEval-2021 Task 10 (the repository is Apache-2.0)
    repo: *task
    commit: *task_commit
    path: test_text/time
    checksums: assets/corpora/food-security-text.sha256
    local: time/food-security/unlabelled
  - dest: ${vars.work}/published/food-security-labels
    description: The labels of five of those reports
    repo: *task
    commit: *task_commit
    path: test_data/time
    checksums: assets/corpora/food-security-labels.sha256
    local: time/food-security/dev
  - dest: ${vars.work}/published/negex
    description: Reports 1 to 60 of the NegEx test kit
    repo: https://github.com/chapmanbe/negex
    commit: d136b972b5d214959807ad5de1881a3225541fe7
    path: negex.python/Annotations-1-120.txt
    last_report: 60
    checksums: assets/corpora/negex.sha256
    local: upstream/negex
  - dest: ${vars.work}/published/e3c
    description: The English training documents of the E3C corpus (CC BY-NC)
    repo: https://github.com/hltfbk/E3C-Corpus
    commit: 8196181eacd5d65828d324dcc63970c503aff5e9
    path: data_annotation/English/layer1
    checksums: assets/corpora/e3c.sha256
    local: upstream/e3c
  - dest: ${vars.work}/published/bionlp
    description: The development set of BioNLP 2013 Cancer Genetics (CC BY-SA 3.0)
    repo: https://github.com/openbiocorpora/bionlp-st-2013-cg
    commit: b4a603dee25bd6ac5636017c2be41fd2edc52a3e
    path: original-data/devel
    checksums: assets/corpora/bionlp.sha256
    local: upstream/bionlp-cg-devel
  - dest: ${vars.work}/published/timebank
    description: The 183 documents of TimeBank, with their events
    repo: *timeml
    commit: *timeml_commit
    path: data/TempEval3
    checksums: assets/corpora/timebank.sha256
    local: timeml/TimeBank
  - dest: ${vars.work}/published/litbank
    description: The events of 67 of LitBank's 100 literary texts (CC BY 4.0)
    repo: https://github.com/dbamman/litbank
    commit: 3e50db0ffc033d7ccbb94f4d88f6b99210328ed8
    path: events/tsv
    checksums: assets/corpora/litbank.sha256
    local: events/litbank

# Importing torch takes seconds, so each script runs its `sfda` commands in one process.
# On Windows spaCy passes an argument's quotes on, and `python -m scripts` takes them off.
commands:
  - name: fetch
    help: Download the public corpora, or take them from vars.corpora, and verify them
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
    help: Find who has what in the synthetic notes, with no model
    script:
      - python -m scripts demo-find assets/example "${vars.work}/demo/find"
    deps:
      - assets/example
    outputs:
      - ${vars.work}/demo/find

  - name: assertion-adapt
    help: Adapt the demo's negation model to assertion, and score its negation on the ward notes
    script:
      - >-
        python -m scripts adapt assertion "${vars.work}/demo/corpus/negation-unlabelled.jsonl"
        "${vars.work}/demo/source/negation" "${vars.work}/assertion/runs"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
      - >-
        python -m scripts evaluate "${vars.work}/assertion/scores.json" --gpu-id ${vars.gpu_id}
        "${vars.work}/assertion/runs" "${vars.work}/demo/corpus/negation-target.jsonl"
      - python -m scripts scores "${vars.work}/assertion/scores.json" --synthetic
    deps:
      - ${vars.work}/demo/corpus
      - ${vars.work}/demo/source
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

  - name: demo-prepare
    help: Convert the synthetic corpus to JSONL
    script:
      - python -m scripts demo-prepare assets/demo "${vars.work}/demo/corpus"
    deps:
      - assets/demo
    outputs:
      - ${vars.work}/demo/corpus

  - name: demo-train
    help: Train two small source models on the synthetic case summaries and news
    script:
      - >-
        python -m scripts source negation "${vars.work}/demo/corpus/negation-source.jsonl"
        "${vars.work}/demo/source/negation" --base "${vars.demo_base}"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
        --training.learn_rate 1e-4 --training.min_steps 80
      - >-
        python -m scripts source time "${vars.work}/demo/corpus/time-source.jsonl"
        "${vars.work}/demo/source/time" --base "${vars.demo_base}"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
        --training.learn_rate 3e-4 --training.min_steps 150
    deps:
      - ${vars.work}/demo/corpus
      - configs/hardware
    outputs:
      - ${vars.work}/demo/source

  - name: demo-adapt
    help: Adapt them to the synthetic ward notes, and build both baselines
    script:
      - >-
        python -m scripts adapt negation "${vars.work}/demo/corpus/negation-unlabelled.jsonl"
        "${vars.work}/demo/source/negation" "${vars.work}/demo/runs/negation"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
      - >-
        python -m scripts adapt time "${vars.work}/demo/corpus/time-unlabelled.jsonl"
        "${vars.work}/demo/source/time" "${vars.work}/demo/runs/time"
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - ${vars.work}/demo/corpus
      - ${vars.work}/demo/source
      - configs/base.cfg
      - configs/hardware
      - configs/source_free
      - sfda_spacy/tasks/negation/recipes
      - sfda_spacy/tasks/time/recipes
      - sfda_spacy/tasks/events/recipes
      - sfda_spacy/tasks/ordering/recipes
    outputs:
      - ${vars.work}/demo/runs

  - name: demo-evaluate
    help: Score the demo's pipelines
    script:
      - >-
        python -m scripts evaluate "${vars.work}/demo/scores.json" --gpu-id ${vars.gpu_id}
        "${vars.work}/demo/runs/negation" "${vars.work}/demo/corpus/negation-target.jsonl"
        "${vars.work}/demo/runs/time" "${vars.work}/demo/corpus/time-target.jsonl"
    deps:
      - ${vars.work}/demo/corpus
      - ${vars.work}/demo/runs
    outputs:
      - ${vars.work}/demo/scores.json

  - name: demo-scores
    help: Print the demo's scores
    script:
      - python -m scripts scores "${vars.work}/demo/scores.json" --synthetic
    deps:
      - ${vars.work}/demo/scores.json
