# Wording for the stress tests. evaluation/stress/shared.yml explains the notation.

# Used where the text gives too few mentions that fit into a new sentence.
mentions: [wheezing, back pain, swelling, a murmur, bleeding]
# Each pair differs in little but its cue.
pairs:
  - ["The night nurse recorded no [negated {m}].", "The night nurse recorded [affirmed {m}]."]
  - ["When asked, the couple denied [negated {m}].", "When asked, the couple mentioned [affirmed {m}]."]
  - ["Our own review did not confirm [negated {m}].", "Our own review did confirm [affirmed {m}]."]
  - ["Both samples came back negative for [negated {m}].", "Both samples came back positive for [affirmed {m}]."]
  - ["The child went home without [negated {m}].", "The child went home with [affirmed {m}]."]
  - ["On a closer look, [negated {m}] was not apparent.", "On a closer look, [affirmed {m}] was apparent."]
  - ["The letter says they never noticed [negated {m}].", "The letter says they often noticed [affirmed {m}]."]
  - ["In this group [negated {m}] remained absent.", "In this group [affirmed {m}] remained common."]
# Both halves hold a cue, which reaches the mention in the first only.
scopes:
  - ["The visitor denied hiccups, snoring, cramps or [negated {m}].", "The visitor denied hiccups but mentioned [affirmed {m}]."]
  - ["The chart shows no sign of [negated {m}].", "The chart shows no change in the [affirmed {m}]."]
  - ["Questionnaire negative for snoring, cramps and [negated {m}].", "Questionnaire negative for snoring, positive for [affirmed {m}]."]
  - ["By the end of the tour [negated {m}] had been ruled out.", "By the end of the tour [affirmed {m}] could not be ruled out."]
  - ["The locum found neither cramps nor [negated {m}].", "The locum found not just cramps but [affirmed {m}] too."]
  - ["A driver with cramps but without [negated {m}].", "A driver without cramps who came about [affirmed {m}]."]
# A word before a mention, and what negates the mention in its place.
add_cue:
  with: without
  has: has no
  had: had no
  shows: shows no
  showed: showed no
  revealed: revealed no
  reports: denies
  reported: denied
  there is: there is no
  there was: there was no
  positive for: negative for
  presence of: absence of
remove_cue:
  "no": some
  without: with
  denies: reports
  denied: reported
  negative for: positive for
  absence of: presence of
  did not: did
  does not: does
# Clauses that say the opposite of the mention's answer, about something else.
clauses:
  affirmed:
    - no interpreter was needed
    - the form was not signed
    - the insurer denied the claim
    - the letter came without a stamp
  negated:
    - an interpreter was present
    - the form was signed and is on file
    - the insurer confirmed the claim
