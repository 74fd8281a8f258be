# Dates and clock times, cut into their parts.
version: 1
order: 20
words:
  # What a pair such as 7/10 or 1:40 measures.
  score: [pain, score, scores, scored, scale, rated, rates, rating, grade, graded, strength, power,
    motor, murmur, reflexes, pulses, acuity, vision, va, gcs, mmse, moca, apgar, apgars, nihss,
    vas, bp, pressure, pressures, ratio, severity, intensity, recall, recalled, recalls, gleason,
    headache, discomfort, nausea, fatigue, anxiety, grip, dtrs, sensation, od, os, ou, nodes,
    cores, bottles, cultures, criteria, bipap, cpap, phq, gad, mrc, hearing, edema]
  scored: [pain, strength, power, murmur, systolic, diastolic, holosystolic, sem, ejection, vision,
    severity, intensity, bilaterally, throughout, nodes, lymph, cores, bottles, sets, blood cultures,
    criteria, objects, words, items, patients, cases, pulses, reflexes, scale, in severity,
    in intensity, at rest, at worst, at best, in all, in both, on the left, on the right,
    on the pain, on a, chest pain, abdominal pain, back pain, headache, positive]
  ratio: [titer, titers, titre, titres, ratio, dilution, diluted, ana, anca, rpr, vdrl,
    epinephrine, lidocaine, i:e, randomized, randomised, odds, antigen, igg, igm]
  ratioed: [ratio, titer, titre, dilution, sitter, observation, supervision, nursing, block,
    conduction, av, mix, speckled, homogeneous, assist, care, monitoring, randomization]
  # What a number such as 1950 can count or measure.
  counted: [people, patients, participants, subjects, cases, children, women, men, adults,
    households, refugees, samples, deaths, employees, workers, shares, controls, births, beds]
  measured: [wbc, anc, platelets, platelet, count, ck, cpk, ldh, bnp, probnp, ferritin, lipase,
    amylase, ast, alt, hcg, afp, dimer, triglycerides, output, intake, weight, weighed, weighing,
    volume, level, load, total, dose, ebl, uop, net, b12, cd4, igg, ige, troponin, glucose, "n =",
    balance, "i/o"]
  link: [is, was, were, are, of, at, to, ":", "=", now, about, around, approximately]

rules:
  - name: date
    match: "<full-date>"
    sure: yes
  - name: date
    match: "<short-year-date>|<month-year>"
    not_after: ["apgar|apgars|gcs|ratio|titer|titre|dose|doses|dilution scores? <link>?"]
    sure: yes
  - name: packed-date
    match: "<packed-date>"
    not_after: "<word> +"
    sure: yes
  - name: shifted-date
    match: "<dashed-day>|<month-day>|<far-year>"
    after: "[**"
    before: "**]"
    sure: yes

  # A slashed pair is a date after a word that leads into one, and a score near what it measures.
  - name: month-day
    match: "<month-day>"
    after: ["on|since|until|till|dated|date|dob|lmp|due|<weekday> :|,|(?", "as of"]
    not_after: "bipap|cpap|psv on"
    not_before: "strength|nodes|cores|bottles|sets|<unit>|<units>|occasions|trials|attempts"
    sure: yes
  - name: duration-fraction
    match: "<fraction>"
    before: "of? a|an? -? <unit>|<units>"
    label: Number
    sure: yes
  - name: score
    match: "<month-day>"
    before: "<scored>"
    label: not-time
  - name: month-day
    match: "<month-day>"
    after: "<date-lead> :|(?"
    not_after: "<score> ... from|by"
    not_before: "of"
  - name: score
    match: "<month-day>"
    after: "<score> ..."
    not_after: "<word> (|in"
    label: not-time
  - name: month-day
    match: "<month-day>"
    after: "<Day-Of-Month> <dash>|to|and|through|or|,"
  - name: month-day
    match: "<month-day>"
    before: ["at|@ <clock>|<military-clock>", "at? <hour>|<clock> <am-pm>", "<dash> <month-day>"]
  - name: month-day
    match: "<padded-day>"
    not_after: "<word> +"

  # Clock times
  - name: clock
    match: "<clock>|<loose-clock>|<hour>"
    before: ["<am-pm>|o'clock|oclock", "<dash>|to|and|or <hour>|<clock> <am-pm>"]
    not_after: "<month>|<name-month>|<verb-month>|<short-month>"
    sure: yes
  - name: clock
    match: "<small-number>|ten|eleven|twelve"
    before: "thirty|fifteen? <am-pm>|o'clock|oclock"
    label: Hour-Of-Day
    sure: yes
  - name: ratio
    match: "<clock>"
    before: "<ratioed>"
    label: not-time
  - name: ratio
    match: "<clock>"
    after: "<ratio> ..."
    not_after: "drawn|given|sent|collected|injected|administered|<Day-Of-Month> at"
    label: not-time
  - name: clock
    match: "<long-clock>"
    sure: yes
  - name: clock
    match: "<clock>"
    after: "at|@|by|until|from|to|around|time|<Day-Of-Month>|<Hour-Of-Day> :|<dash>?"
    sure: yes
  - name: clock
    match: "<clock>"
  - name: military-clock
    match: "<military-clock>"
    before: "<zone>"
    sure: yes
  - name: military-clock
    match: "<military-clock>"
    after: ["at|@|time|<Day-Of-Month> :|approximately|about?", "<Minute-Of-Hour> <dash>|to|and"]
    not_after: ["<measured> ... at", "<not-time> at"]
    not_before: "<counted>|levels|prices"
  - name: military-clock
    match: "<military-clock>"
    before: "hours|hrs|h"
    after: "by|until|from|around|to|before|after"
  - name: clock
    match: "hours|hrs|h"
    after: "<Minute-Of-Hour>"
  - name: am-pm
    match: "<am-pm>"
    after: "<Hour-Of-Day> thirty|fifteen?"
    label: AMPM-Of-Day
    sure: yes
  - name: am-pm
    match: "<am-pm>"
    after: "this|the|in|every|each|q|tomorrow|yesterday|<weekday>"
    label: AMPM-Of-Day
  - name: time-zone
    match: "<zone>"
    after: "<Hour-Of-Day>|<AMPM-Of-Day> (?"
    label: Time-Zone
    sure: yes

  # Month names
  - name: month
    match: "<month>"
    label: Month-Of-Year
    sure: yes
  - name: person
    match: "<name-month>|<verb-month>|jan|summer|autumn|winter|dawn|day|weeks|<weekday>"
    after: "<title>"
    not_before: ".? <number>"
    not_after: "doctor|nurse|sister|daughter|wife|mother|son|husband|friend"
    label: not-time
  - name: person
    match: "<name-month>|may|jan|summer|autumn|dawn"
    after: "<title> ,|(?"
    not_before: ".? <number>"
    label: not-time
  - name: person
    match: "<name-month>|jan|summer|autumn|dawn"
    after: "^"
    before: ["is a|an", "reports|denies|states|says|presents|complains", "<name> ,? rn|md|np|is"]
    label: not-time
  - name: month
    match: "<name-month>"
    not_after: "an"
    label: Month-Of-Year
    sure: yes
  - name: month
    match: &ambiguous ["<verb-month>", "<short-month>", "<short-month> + ."]
    before:
      - ",|<dash>|/|of? <year>|<years>"
      - "' <two-digits>"
      - "<dash>|/|to|through|and|or -? <edge>? -? <month>|<name-month>|<verb-month>|<short-month>"
    not_before: "or may not"
    label: Month-Of-Year
    sure: yes
  - name: month
    match: *ambiguous
    before: ["<dash>|the? <day-number>", "the? <ordinal> $"]
    not_before: "<number> <unit>|<units>|<measure>|times|/"
    not_after: "o2|sat|retinal|macular"
    label: Month-Of-Year
    sure: yes
  - name: month
    match: "<verb-month>|<short-month>"
    after:
      - "in|since|until|till|during|by|from|through|throughout|between|last|next|<edge> -?"
      - "<edge>|month|as|week|half|<nth>|<ordinal> of"
      - "<Month-Of-Year> <year>? -? <dash>|/|to|through|and|or|, -?"
      - "<day-number> -?"
    not_before: &verb "be|have|not|also|need|require|cause|help|take|use|result|lead|benefit|occur"
    not_after: ["<word> + <day-number>", "phase|stage|type|grade|day|figure|table <day-number>"]
    label: Month-Of-Year
    sure: yes
  - name: month
    match: "<verb-month>"
    case: capital
    not_after: "^"
    not_before: *verb
    label: Month-Of-Year
  - name: month
    match: "<verb-month>"
    after: "this|every|each|of|before|after|around|for"
    before: "$"
    label: Month-Of-Year
  - name: month
    match: "march"
    case: capital
    after: "^"
    not_before: "in|on|fracture|fractures|forward"
    label: Month-Of-Year
  - name: month
    match: "jan|feb|apr|jun|jul|aug|sept|nov"
    case: capital
    not_before: "<name>"
    label: Month-Of-Year
  - name: ordinary-word
    match: "<verb-month>|mar|oct|dec|sep"
    label: not-time

  # Days and years beside a month name
  - name: day
    match: "<day-number>"
    before:
      - "of|<dash>? <Month-Of-Year>"
      - "<dash>|to|and|through <day-number> of? <Month-Of-Year>"
    not_after: ["<Month-Of-Year> <dash>|' +", "phase|figure|table|page|<word>|<number> +", "phase"]
    label: Day-Of-Month
    sure: yes
  - name: day
    match: "<day-number>"
    after: ["<Month-Of-Year> .|the|<dash>?", "<Month-Of-Year> <day-number> <dash>|to|and|through"]
    not_before: "-? <unit>|<units>|<measure>|<counted>|times"
    label: Day-Of-Month
    sure: yes
  - name: day
    match: "<ordinal>"
    before: "of <Month-Of-Year>"
    label: Day-Of-Month
  - name: day
    match: "<ordinal>|<nth>"
    after: ["<Month-Of-Year> the?", "on|<weekday> the"]
    before: "$"
    label: Day-Of-Month
  - name: years
    match: "<years>"
    not_after: ["<word> +", "<measured>|range <link>?"]
    sure: yes
  - name: year
    match: "<far-year>"
    after: ["<Month-Of-Year> .|,|of|<dash>|/?", "<Day-Of-Month> ,?"]
    label: Year
    sure: yes
  - name: short-year
    match: "<two-digits>"
    after: ["<Month-Of-Year>|in|since|of ' +", "<Month-Of-Year> + -", "fy"]
    sure: yes
  - name: decade
    match: "<decade>"
    label: Year
  - name: count
    match: "<far-year>"
    after: "<measured> <link>? <link>?"
    not_before: "<dash>|to <Month-Of-Year>"
    label: not-time
  - name: count
    match: "<far-year>"
    before: "<counted>"
    not_after: "in|since|during|by|until"
    label: not-time
  - name: year
    match: "<year>"
    not_after: ["<word> +", "<number> + -|/|: +"]
    not_before: ["+ <word>", "+ -|/|: + <number>", "<units>"]
    sure: yes
  - name: year
    match: "<far-year>"
    after: "<year-lead>"
    not_before: ["<units>|<counted>", "+ <word>"]
    label: Year
  - name: spoken-year
    match: ["nineteen <tens>|<teen>", "nineteen|twenty <tens> -? <small-number>", "twenty <teen>"]
    label: Year
  - name: spoken-decade
    match: "twenties|thirties|forties|fifties|sixties|seventies|eighties|nineties"
    after: "the <edge>? -?"
    label: Two-Digit-Year

  - name: weekday
    match: "<weekday>"
    label: Day-Of-Week
    sure: yes
  - name: weekday
    match: "<short-weekday>"
    before:
      - ".? ,? <Month-Of-Year>|<Day-Of-Month>|<AMPM-Of-Day>|morning|afternoon|evening|night"
      - "/|,|<dash>|and|to|through <short-weekday>"
    label: Day-Of-Week
    sure: yes
  - name: weekday
    match: "<short-weekday>"
    after: ["on|last|next|this|every|until|by|since", "<Day-Of-Week> /|,|<dash>|and|to|through"]
    not_before: "<number>|exposure|exposed|-|was|of"
    label: Day-Of-Week
  - name: weekday
    match: "tues|thurs|fri|weds"
    label: Day-Of-Week
  - name: ordinary-word
    match: "sat|sun|wed"
    label: not-time
