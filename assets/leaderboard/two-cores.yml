# Shrinks the leaderboard's runs for two cores. Each entry is a dotted override, as `sfda adapt`
# takes them, and the more specific one wins. docs/project.md describes the file.
format: 1

all:
  budget.max_examples: 600
  budget.max_rounds: 2
  budget.max_members: 2
  data.watched: 100

tasks:
  time:
    data.max_instances: 1000
  events:
    data.max_instances: 1000

# By NAME, or by TASK/NAME.
recipes: {}

# Whole documents are scored, drawn at random until they hold this many gold items.
max_scored:
  events: 1000
