# Clock times, and the ratios that look like them.
version: 1
order: 22
words:
  # What stands before, and after, a ratio such as 1:40.
  ratio: [titer, titers, titre, titres, ratio, dilution, dilutions, dilute, diluted, ana, anca, rpr,
    vdrl, epinephrine, lidocaine, i:e, randomized, randomised, odds, antigen, igg, igm, antibody,
    antibodies, reactive, agglutinins, serology, carb, female, females, compressions]
  ratioed: [ratio, titer, titre, dilution, sitter, observation, supervision, nursing, block,
    conduction, av, mix, concentration, strength, solution, mixture, speckled, homogeneous, assist,
    care, monitoring, randomization]
  # What happens at a time of day, so that a bare number after it and "at" is an hour.
  timed: [appointment, arrived, arrive, woke, awoke, meet, meeting, leave, come, be back, go back,
    come back, return, call, breakfast, lunch, dinner]

rules:
  - name: clock
    match: "<clock>|<loose-clock>|<hour>"
    before: ["+ . + <am-pm>", "<am-pm>|o'clock|oclock|noon|midnight", "<dash>|to|and|or <hour>|<clock> <am-pm>"]
    not_after: "<month>|<name-month>|<verb-month>|<short-month>"
    sure: yes
  - name: clock
    match: "<small-number>|ten|eleven|twelve"
    before: "thirty|fifteen? <am-pm>|o'clock|oclock"
    label: Hour-Of-Day
    sure: yes
  - name: clock
    match: "<lettered-clock>"
    sure: yes
  - name: clock
    match: "<clock>|<hour>"
    before: "+ a|p $"
    after: "at|@|by|until|from|to|around|since"
    sure: yes
  - name: am-pm
    match: "a|p"
    after: "<Hour-Of-Day>|<Minute-Of-Hour> +"
    label: AMPM-Of-Day
  - name: clock
    match: "<dotted-clock>"
    after: "<timed>|<weekday>|today|tomorrow|yesterday at"
    before: "$"
  - name: spoken-clock
    match: "<small-number>|ten|eleven|twelve"
    after: "at|from|to|by|until|around|between|and"
    before: ["thirty|fifteen $", "thirty|fifteen to|and|on|in|this|last", "forty -? five $"]
    label: Hour-Of-Day
  - name: spoken-clock
    match: ["quarter", "five|ten|twenty"]
    after: "at a?"
    before: ["to <hour>|<small-number>|<teen> $", "to <hour>|<small-number>|<teen> in|this|last"]
    not_before: "to <hour>|<small-number>|<teen> <unit>|<units>"
    label: Minute-Of-Hour
  - name: spoken-clock
    match: ["half|quarter", "five|ten|twenty|5|10|20|25", "twenty -? five"]
    before: "past <hour>|<small-number>|<teen>"
    not_before: "past <hour>|<small-number>|<teen> <unit>|<units>"
    label: Minute-Of-Hour
  - name: spoken-clock
    match: "<hour>|<small-number>|<teen>"
    after: ["<Minute-Of-Hour> past", "quarter to"]
    label: Hour-Of-Day
  - name: spoken-clock
    match: "<hour>|<small-number>|ten|eleven|twelve"
    after: "at|around|by|until"
    before: ["in the morning|afternoon|evening", "this|last|tomorrow|yesterday|at <day-part>"]
    label: Hour-Of-Day
    sure: yes
  - name: spoken-clock
    match: "<hour>|<small-number>|ten|eleven|twelve"
    after: ["<timed>|<weekday>|today|tomorrow|yesterday is|up|me|him|her? at", "<timed> at|by around|about"]
    before: ["$", "-? ish"]
    label: Hour-Of-Day
  - name: ratio
    match: "<clock>"
    before: "<ratioed>"
    label: not-time
  - name: ratio
    match: "<clock>"
    after: "<ratio> ..."
    not_after: "drawn|given|sent|collected|injected|administered|due|<Day-Of-Month> at"
    label: not-time
  - name: ratio
    match: "<titre>"
    after: "<word> :|(?"
    not_after: "at|by|until|from|to|for|around|about|since|before|after|time is|was|:?"
    label: not-time
  - name: clock
    match: "<long-clock>"
    sure: yes
  - name: clock
    match: "<clock>"
    after: "at|@|by|until|from|to|for|around|time|<Day-Of-Month>|<Hour-Of-Day> :|<dash>?"
    sure: yes
  - name: clock
    match: "<clock>"
    before: "<dash>|to <clock>"
    sure: yes
  - name: clock
    match: "<clock>"
  - name: military-clock
    match: "<military-clock>"
    before: "<zone>"
    sure: yes
  - name: military-clock
    match: "<early-clock>"
    after: "at|@|by|until|from|to|since|around|before|after|time|and|between :?"
    sure: yes
  - name: military-clock
    match: "<military-clock>"
    after:
      - "at|@|time :|approximately|about?"
      - "time of? <word> :|was?"
      - "<Minute-Of-Hour> <dash>|to|and"
    not_after: ["<lab>|<measured>|<changed> is|was|stable|high? at"]
    not_before: "<counted>|levels|prices"
    sure: yes
  - name: military-clock
    match: "<early-clock>"
    after: ["^", "<word-ed>|<event>"]
  - name: military-clock
    match: "<military-clock>"
    after: "<full-date>|<short-year-date>"
    not_before: "<word>"
  - name: military-clock
    match: "<military-clock>"
    before: "hours|hrs|h"
    not_before: "h + 1|2"
    not_after: "for|of|over|than|within"
  - name: clock
    match: "hours|hrs|h"
    after: "<Minute-Of-Hour>"
    label: not-time
  - name: am-pm
    match: "<am-pm>"
    after: ["<Hour-Of-Day> thirty|fifteen?", "<Hour-Of-Day> + . +"]
    label: AMPM-Of-Day
    sure: yes
  - name: am-pm
    match: "<am-pm>"
    after: ["this|in|every|each|q|tomorrow|yesterday|<weekday>", "in the"]
    label: AMPM-Of-Day
    sure: yes
  - name: time-zone
    match: "<zone>"
    after: "<Hour-Of-Day>|<AMPM-Of-Day> (?"
    label: Time-Zone
    sure: yes
