# Wording for the stress tests. None of it is trained on or used by the guard: keep it apart from
# adaptation/templates.yml. [Label words] is a mark, {m} the user's mention, and (a|b) a choice.

tails:
  - ", as was written down in the usual way and passed on to the colleagues who share the file"
  - ", according to the summary that the office typed, checked and sent to all the people concerned"
  - ", which the team talked through in the small room with the green door beside the stairs"

negation:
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

time:
  swaps:
    Month-Of-Year: [January, February, April, July, August, September, November, December]
    Day-Of-Week: [Tuesday, Wednesday, Friday, Sunday]
    Year: ["1979", "1996", "2001", "2012", "2021", "2024"]
  dates:
    - ", says a letter of [Day-Of-Month (3|14|26)] [Month-Of-Year (April|July|November)] [Year (1998|2011|2022)]"
    - ", says a form dated [Month-Of-Year (02|07|11)]/[Day-Of-Month (15|23|27)]/[Year (1999|2013|2021)]"
    - ", says the entry for [Year (2005|2014|2020)]-[Month-Of-Year (03|08|12)]-[Day-Of-Month (16|21|30)]"
    - ", as we heard on [Day-Of-Week (Tuesday|Friday|Sunday)] [Part-Of-Day (morning|evening)]"
    - ", as we heard [Number (three|six|10)] [Period (hours|weeks|months)] [Before ago]"
    - ", and a review is due [Next next] [Calendar-Interval (week|month|year)]"
    - ", says the [Month-Of-Year (Jan|Aug|Dec)] [Year (1997|2009|2023)] bulletin"
  # Clauses that look like time and are not.
  clauses:
    - the van carried (1950|2000|2015) kg of paper
    - see room (214|1998|2010) for the forms
    - the clerk may want a second opinion
    - the score was (3/10|4/5|20/20)
    - prices could fall by (12|30|15) percent
    - the band will march past the gate

events:
  # Each word comes twice: as something done, and as a thing or a quality.
  sentences:
    - The (porter|cook|visitor) [EVENT painted] the (gate|shelf|bench).
    - A painted (gate|shelf|bench) beside the (shed|stairs).
    - The (driver|clerk|child) [EVENT folded] the (map|sheet|towel).
    - A folded (map|sheet|towel) on the (desk|floor).
    - The (gardener|neighbour|guard) [EVENT cut] the (rope|wire|hedge).
    - A bowl of cut glass on the (desk|shelf|table).
    - The (clerk|guard|cook) [EVENT left] the (room|yard|kitchen).
    - The left (drawer|door|window) of the (shed|van).
    - The (child|driver|visitor) [EVENT saw] a (fox|heron|van).
    - A rusty saw under the (bench|stairs|shelf).
  actions:
    - ", and the (porter|cook|clerk) [EVENT dropped] a (tray|key|cup)"
    - ", and a (visitor|neighbour) [EVENT knocked] on the (door|window)"
    - ", and the (driver|guard) [EVENT opened] the (gate|van) and [EVENT waved]"
    - ", and then the (lamp|ladder|vase) [EVENT fell] to the floor"
  things:
    - (room 4|desk 12|shelf 9), second floor, north wing
    - the (green|brown|grey) folder beside the stairs
    - a wooden (bench|table|chair) in the main building
    - page (3|17|40), left margin, (blue|black) ink
