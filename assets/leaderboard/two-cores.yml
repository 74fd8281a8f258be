# Shrinks the leaderboard's runs for two cores. Each entry is a dotted override, as `sfda adapt`
# takes them, and the more specific one wins. `max_scored` caps the gold items that are scored.
#
# A round trains on 400 examples, unless its recipe has an entry below. Those that must learn
# something new get more.
format: 1

all:
  budget.max_examples: 400
  budget.max_rounds: 2
  budget.max_members: 2
  data.max_instances: 400
  data.watched: 40

# By NAME, or by TASK/NAME.
recipes:
  # It is made for two cores, and runs uncut.
  default: {budget.max_examples: null, data.max_instances: 20000, data.watched: 500}
  events/self-training: &two_rounds {budget.max_examples: 200}
  medai:
    budget.max_examples: 1200
    data.max_instances: 20000
    data.watched: 200
    recipe.cues.batch_size: 16
    recipe.cues.freeze_embeddings: true
    recipe.self.batch_size: 16
    recipe.self.freeze_embeddings: true
    recipe.self.feed.sample: 400
  negation/dev-tuned:
    budget.max_examples: 1600
    recipe.batch_size: 16
    recipe.warmup_steps: null
    recipe.freeze_embeddings: true
  iitk: {budget.max_examples: 1600, data.max_instances: 1200}
  iitk-adaptive: {budget.max_examples: 800, data.max_instances: 1200}
  # A mean teacher with a decay of 0.99 hardly moves in a dozen steps.
  blcufight-time-1: {budget.max_examples: 800, data.max_instances: 800}
  blcufight-time-2: {budget.max_examples: 1600, data.max_instances: 800}
  dapt: *two_rounds
  daft: *two_rounds
  daft-syn: *two_rounds
  source-then-target: *two_rounds
  uarizona-negation:
    budget.max_examples: 1600
    budget.max_rounds: 1
    recipe.tune.batch_size: 16
    recipe.tune.warmup_steps: null
    recipe.tune.freeze_embeddings: true
    recipe.self.stage.epochs: 1.0
    recipe.self.stage.warmup_steps: null
    recipe.self.stage.freeze_embeddings: true
  self-adapter-1: &self_adapter {budget.max_rounds: 3, data.max_instances: 300}
  self-adapter-2: *self_adapter
  # Half of the layers, as in the published system.
  ptst: {recipe.frozen_layers: 3, budget.max_examples: null, data.max_instances: 800}
  # With small batches, updating the embeddings would take as long as all the rest.
  time/dev-tuned: {budget.max_examples: null, recipe.freeze_embeddings: true}
  kisnlp: {recipe.freeze_embeddings: true}
  time/su-2022: {budget.max_examples: 200, recipe.stage.freeze_embeddings: true}
  uarizona-time: {budget.max_examples: 200, recipe.stage.freeze_embeddings: true}
  # The published 96 labels, in fewer rounds.
  negation/su-2022-active:
    budget.max_examples: null
    recipe.stage.warmup_steps: null
    recipe.stage.freeze_embeddings: true
    recipe.stage.feed.feed.feed.size: 48
    recipe.stage.feed.feed.feed.sample: 400
  time/su-2022-active:
    budget.max_examples: 200
    recipe.stage.feed.feed.feed.size: 48
    recipe.stage.freeze_embeddings: true
  # Its members start from new heads, and need all of their steps.
  ynu-hpcc:
    budget.max_examples: null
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
