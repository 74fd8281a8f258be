# Shrinks the leaderboard's runs for two cores. Each entry is a dotted override, as `sfda adapt`
# takes them, and the more specific one wins. `max_scored` caps the gold items that are scored.
#
# Every recipe, the default too, trains on about 400 examples in all. One with several rounds or
# members shares them out.
format: 1

all:
  budget.max_examples: 400
  budget.max_rounds: 2
  budget.max_members: 2
  data.max_instances: 400
  data.watched: 40

# By NAME, or by TASK/NAME.
recipes:
  self-training: &two_rounds {budget.max_examples: 200}
  medai: *two_rounds
  iitk-adaptive: *two_rounds
  blcufight-negation-1: *two_rounds
  blcufight-time-1: *two_rounds
  dapt: *two_rounds
  daft: *two_rounds
  daft-syn: *two_rounds
  source-then-target: *two_rounds
  uarizona-negation: {budget.max_examples: 160, budget.max_rounds: 1}
  blcufight-negation-2: {budget.max_examples: 100}
  self-adapter-1: &self_adapter {budget.max_examples: 160, data.max_instances: 250}
  self-adapter-2: *self_adapter
  # Half of the layers, as in the published system.
  ptst: {recipe.frozen_layers: 3, data.max_instances: 800}
  # With a batch of 2, updating the embeddings would take as long as all the rest.
  time/dev-tuned: &frozen {recipe.freeze_embeddings: true}
  kisnlp: *frozen
  time/su-2022: {budget.max_examples: 200, recipe.stage.freeze_embeddings: true}
  uarizona-time: {budget.max_examples: 200, recipe.stage.freeze_embeddings: true}
  # The published 96 labels, in fewer rounds.
  negation/su-2022-active:
    budget.max_examples: 200
    recipe.stage.feed.feed.feed.size: 48
    recipe.stage.feed.feed.feed.sample: 400
  time/su-2022-active:
    budget.max_examples: 200
    recipe.stage.feed.feed.feed.size: 48
    recipe.stage.freeze_embeddings: true
  ynu-hpcc:
    budget.max_examples: 800
    recipe.encoders: [sentence-transformers/all-MiniLM-L6-v2, distilbert/distilbert-base-uncased]
  # From a new head, 400 examples teach it to tag nothing.
  target-only: {budget.max_examples: 1600, recipe.target.frozen_layers: 2}
  active-learning:
    budget.max_rounds: 20
    budget.max_examples: 128
    recipe.stage.frozen_layers: 2
    # An eighth of the steps needs larger ones.
    recipe.stage.learn_rate: 0.0001
    recipe.stage.feed.feed.sample: 150
    data.watched: 10

# Whole documents are scored, drawn at random until they hold this many gold items.
max_scored:
  events: 700
