# Wording for the stress tests. evaluation/stress/shared.yml explains the notation.

mentions: [wheezing, back pain, swelling, shingles, bleeding]
# For each flag, pairs that differ in little but its cue.
pairs:
  negated:
    - ["The night nurse recorded no [absent {m}].", "The night nurse recorded [present {m}]."]
    - ["The visitor denied cramps or [absent {m}].", "The visitor denied cramps but mentioned [present {m}]."]
    - ["On a closer look, [absent {m}] was not apparent.", "On a closer look, [present {m}] was apparent."]
  uncertain:
    - ["The locum thinks this might be [possible {m}].", "The locum has shown this to be [present {m}]."]
    - ["On the ward round [possible {m}] was suspected.", "On the ward round [present {m}] was confirmed."]
    - ["The letter raises the question of [possible {m}].", "The letter gives an account of his [present {m}]."]
    - ["Cramps, perhaps from [possible {m}].", "Cramps, plainly from [present {m}]."]
  hypothetical:
    - ["Ring the lodge if [hypothetical {m}] sets in.", "She rang the lodge because [present {m}] set in."]
    - ["The drops are to prevent [hypothetical {m}].", "The drops are to treat [present {m}]."]
    - ["Diving carries a risk of [hypothetical {m}].", "Diving left him with [present {m}]."]
    - ["One lozenge as needed for [hypothetical {m}].", "One lozenge was given for [present {m}]."]
  historical:
    - ["The driver had [historical {m}] as a teenager.", "The driver has [present {m}] this morning."]
    - ["A welder with a history of [historical {m}].", "A welder with a two-day history of [present {m}]."]
    - ["She was off work with [historical {m}] twelve years ago.", "She is off work with [present {m}] this week."]
  other_person:
    - ["Her niece lives with [other_person {m}].", "Her niece says that she has [present {m}]."]
    - ["The lodger's grandfather died of [other_person {m}].", "The lodger is now troubled by [present {m}]."]
    - ["A neighbour has had [other_person {m}].", "A neighbour brought him in with [present {m}]."]
# Clauses whose cue is about something else.
clauses:
  - no interpreter was needed
  - the lift may be out of order
  - call the desk if the taxi is late
  - the ward was rebuilt in 1998
  - a cousin has the car keys
