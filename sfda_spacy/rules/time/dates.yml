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
    questions, trials, attempts, doses, times, subjects, children, samples, biopsies, points,
    on the pain, on a, chest pain, abdominal pain, back pain, headache, positive]
  ratio: [titer, titers, titre, titres, ratio, dilution, dilutions, dilute, diluted, ana, anca, rpr, vdrl,
    epinephrine, lidocaine, i:e, randomized, randomised, odds, antigen, igg, igm, antibody,
    antibodies, reactive, agglutinins]
  ratioed: [ratio, titer, titre, dilution, sitter, observation, supervision, nursing, block,
    conduction, av, mix, concentration, strength, solution, mixture, speckled, homogeneous, assist, care, monitoring, randomization]
  # What a number such as 1950 can count or measure.
  counted: [people, patients, participants, subjects, cases, children, women, men, adults,
    households, refugees, samples, deaths, employees, workers, shares, controls, births, beds]
  measured: [count, output, intake, weight, weighed, weighing, volume, level, load, total, dose,
    dosage, loss, net, "n =", balance, maximum, max, minimum, goal, value, rate, limit,
    ins, outs, altitude, elevation]
  lab: [wbc, anc, platelets, platelet, plt, ck, cpk, ldh, bnp, probnp, ferritin, lipase, amylase,
    ast, alt, hcg, afp, cea, psa, dimer, triglycerides, ebl, uop, b12, cd4, igg, ige, troponin,
    glucose, phosphatase, fibrinogen, kinase, neutrophils, lymphocytes, eosinophils, "i/o"]
  changed: [rose, risen, fell, fallen, dropped, increased, decreased, elevated, raised, reduced,
    lowered, titrated, improved, worsened, peaked, climbed, up, down, trended]
  # What is given a date.
  event: [surgery, operation, procedure, biopsy, resection, ct, mri, pet, echo, ekg, ecg, cxr, x-ray,
    xray, scan, ultrasound, mammogram, colonoscopy, egd, labs, chemo, chemotherapy, radiation,
    infusion, injection, dialysis, transfusion, vaccine, admission, admit, discharge, clinic,
    follow up, follow-up, followup, return, returns, recheck, see, saw, appointment, visit, onset,
    cycle, last dose, start, stop, began, arrived, presented, transferred, intubated, extubated,
    removed, hospital, hospitalized, note, culture, consult, checked, check, recorded, measured,
    taken, given, repeat, repeated, birthday, delivery, bm, period, menses, cath, home, out, off work]
  # Medicines with two strengths, as in 10/20.
  combination: [vytorin, percocet, norco, vicodin, lortab, advair, symbicort, sinemet, lotrel,
    hyzaar, hctz, caduet, janumet, entresto, loestrin, junel, suboxone, levodopa, simvastatin,
    benazepril, valsartan, naloxone, apap, insulin, novolin, humulin, novolog]

rules:
  - name: date
    match: "<full-date>"
    sure: yes
  - name: date
    match: "<short-year-date>|<month-year>"
    not_after: ["apgar|apgars|gcs|ratio|titer|titre|dose|doses|dilution scores? <link>?"]
    sure: yes
  - name: date
    match: "<broken-date>"
    sure: yes
  - name: packed-date
    match: "<packed-date>"
    not_after: "<word> + _?"
    sure: yes
  - name: packed-date
    match: "<packed-date>"
    after: "_"
    not_before: "+ _ + <number>"
  - name: shifted-date
    match: "<dashed-day>|<month-day>|<far-year>"
    after: "[**"
    before: "**]"
    sure: yes

  # A slashed pair is a date after a word that leads into one, and a score near what it measures.
  - name: course-day
    match: "<month-day>"
    after: "day|cycle|dose|fraction|session|visit #|number"
    label: not-time
  - name: course-day
    match: "<month-day>"
    after: "day|cycle|fraction"
    not_after: "next|following|same|that|the|last|first <word>"
    label: not-time
  - name: month-day
    match: "<month-day>"
    after: ["on|since|until|till|dated|date|dob|lmp|due|<weekday>|mon|tue|wed|thu|fri :|,|(?", "as of"]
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
    before: ["<scored>", "<word> lymph? nodes|cores|pain|murmur|bottles", "po|mg|<dosing>|daily"]
    not_after: "<date-lead>|<event>"
    label: not-time
  - name: score
    match: "<month-day>"
    before: "<scored>|ache|<word> <word>? nodes|cores|pain|murmur|bottles|ache"
    after: "in|of|a|an|with"
    label: not-time
  - name: score
    match: "<month-day>"
    after: ["<score>|<combination> <changed>? <link>? <link>?", "<score> ... <changed> from|by"]
    label: not-time
  - name: score
    match: "<number> / 10"
    after: "<score> ... from"
    before: "to <number> / 10"
    label: not-time
  - name: score
    match: "<month-day>"
    after: ["<small-number>|<teen> <word>? <word>? <word>? (", "% (|,"]
    label: not-time
  - name: month-day
    match: "<month-day>"
    after: "<date-lead>|<event> her|him|them? is|was|for|from|in|:|(?"
    not_after: ["<score> ... was|is", "<score> from|by", "<score> before|after|since <event>"]
    not_before: "of|<scored>"
    sure: yes
  - name: score
    match: "<month-day>"
    after: "<score> ..."
    not_after: "<word> (|in"
    label: not-time
  - name: month-day
    match: "<month-day>"
    after: "was|were|be|been|is|last <word-ed>"
    not_after: "oriented|dilated|effaced|mixed|diluted|reduced|divided|filled|finished|rated"
    not_before: "of"
  - name: month-day
    match: "<month-day>"
    after: "<Day-Of-Month> <dash>|to|and|through|or|, again?"
    sure: yes
  - name: month-day
    match: "<month-day>"
    before: ["at|@ <clock>|<military-clock>", "at? <hour>|<clock> <am-pm>", "<dash> <month-day>"]
  - name: month-day
    match: "<month-day>"
    after: "^"
    before: ":|<dash>"
  - name: month-day
    match: "<padded-day>"
    not_after: "<word> +"
  - name: month-day
    match: "<dashed-day>"
    after: "on|dated|date|since :?"
    before: "$"

  # Clock times
  - name: clock
    match: "<clock>|<loose-clock>|<hour>"
    before: ["<am-pm>|o'clock|oclock|noon|midnight", "<dash>|to|and|or <hour>|<clock> <am-pm>"]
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
  - name: spoken-clock
    match: ["half|quarter", "five|ten|twenty"]
    before: "past <hour>|<small-number>|<teen>"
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
    after: "appointment|arrived|woke|awoke|<weekday>|today|tomorrow|yesterday is|up? at"
    before: "$"
    label: Hour-Of-Day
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
    after: "at|@|by|until|from|to|since|around|before|after|time|and :?"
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
    after: "^"
  - name: military-clock
    match: "<military-clock>"
    after: "<full-date>|<short-year-date>"
    not_before: "<word>"
  - name: military-clock
    match: "<military-clock>"
    before: "hours|hrs|h"
    not_after: "for|of|over|than|within"
  - name: clock
    match: "hours|hrs|h"
    after: "<Minute-Of-Hour>"
    label: not-time
  - name: am-pm
    match: "<am-pm>"
    after: "<Hour-Of-Day> thirty|fifteen?"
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
    before: ["is a|an|her|his", "reports|denies|states|says|presents|complains", "<name> ,? rn|md|np|is"]
    label: not-time
  - name: person
    match: "<name-month>|may|jan|summer|autumn|dawn"
    after: ["spoke|discussed|met|lives|talked|reviewed with|to", "accompanied|signed by"]
    not_before: "<number>"
    label: not-time
  - name: person
    match: "<name-month>|may"
    before: "<name> ,? rn|md|np|phd"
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
    not_before: "<number> <unit>|<units>|<measure>|<dose-form>|times|/"
    not_after: "o2|sat|retinal|macular"
    label: Month-Of-Year
    sure: yes
  - name: month
    match: "<verb-month>|<short-month>"
    after:
      - "in|since|until|till|during|by|from|through|throughout|between|last|next|<edge> -?"
      - "<edge>|month|as|week|half|<nth>|<ordinal> of"
      - "<Month-Of-Year> <year>? -? <dash>|/|to|through -?"
      - "on|since|until|from <day-number> -?"
    not_before: &verb "be|have|not|also|need|require|cause|help|take|use|result|lead|benefit|occur"
    label: Month-Of-Year
    sure: yes
  - name: month
    match: "<verb-month>|<short-month>"
    case: [capital, upper]
    after: ["<Month-Of-Year> ,? and|or|,", "<day-number> -?"]
    not_after: ["<word> + <day-number>", "phase|stage|type|grade|day|figure|table <day-number>"]
    not_before: *verb
    label: Month-Of-Year
    sure: yes
  - name: month
    match: "<verb-month>"
    after: "<Month-Of-Year> ,? and|or|,"
    before: ["$", "and|or"]
    label: Month-Of-Year
  - name: month
    match: "<verb-month>"
    case: capital
    not_after: ["^", "patient|pt|you|he|she|it|they|we|which|that"]
    not_before: *verb
    label: Month-Of-Year
  - name: month
    match: "<verb-month>"
    after: "this|every|each|of|before|after|around|for|is|was"
    before: "$"
    label: Month-Of-Year
  - name: month
    match: "may"
    before: "was|is|has|had|of|last"
    not_before: "last for|up|a|several|<number>|<units>"
    label: Month-Of-Year
  - name: month
    match: "march"
    case: capital
    after: "^"
    not_before: ["in|on|fracture|fractures|forward", "of <name>"]
    label: Month-Of-Year
  - name: month
    match: "jan|feb|apr|jun|jul|aug|sept|nov"
    case: capital
    not_before: "<name>"
    label: Month-Of-Year
  - name: ordinary-word
    match: "<verb-month>|mar|oct|dec|sep|august"
    label: not-time

  # Days and years
  - name: years
    match: "<years>"
    not_after: ["<word> +", "<measured>|<lab>|range|normal|goal ranged|ranges|<link>? (?"]
    sure: yes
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
    after: ["<Month-Of-Year> the?", "on|until|since|by|for|<weekday> the"]
    before: ["$", "for|at|with|to", "of this|next|last|each|every"]
    label: Day-Of-Month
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
    not_after: "<lab>|<measured> ..."
    label: Year
  - name: count
    match: "<far-year>"
    after:
      - "<lab> ... <link>"
      - "<lab> <changed> from"
      - "<lab>|<measured> <link> <link>?"
      - "<lab>|weight|dose|count|output|intake|ins|outs"
      - "<changed> to|at"
    not_after: "<Year>|<Month-Of-Year> to"
    not_before: ["<dash>|to? <Month-Of-Year>", "levels|prices|production|harvest"]
    label: not-time
  - name: count
    match: "<far-year>"
    before: ["per|a|/ <unit>|d|dose|shift|kg", "<dosing>|daily $", "po|iv"]
    not_after: "<year-lead>"
    label: not-time
  # Round numbers are amounts more often than years.
  - name: count
    match: "1900|2000"
    before: "<word>"
    not_after: ["<year-lead>|<article>|<event>|to|and|of|s/p|,|<dash>|(", "^"]
    not_before: "and|to|with|for|at|in|by|when|after|but|was|s/p"
    label: not-time
  - name: count
    match: "<far-year>"
    after: "drained|voided|walked|weighs|takes|taking|give|take|infused|diuresed|consumes|eats"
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

  - name: ordinary-word
    match: "est|pm"
    case: upper
    after: ["^", "the"]
    before: "was|is|interrogation|check|placed|showed"
    label: not-time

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
    match: "mon|tue|wed|thu|sat"
    case: capital
    not_after: ["^", "o2|oxygen|<number>|iron"]
    not_before: ":|of|was|is|in|<number>|up|down"
    label: Day-Of-Week
  - name: weekday
    match: "tues|thurs|fri|weds"
    label: Day-Of-Week
  - name: ordinary-word
    match: "sat|sun|wed"
    label: not-time
