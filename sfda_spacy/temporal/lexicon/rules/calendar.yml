# Months, days and years, and the names, verbs and amounts that look like them.
version: 1
order: 24
words:
  # What a number such as 1950 can count or measure.
  counted: [people, patients, participants, subjects, cases, children, women, men, adults,
    households, refugees, samples, deaths, employees, workers, shares, controls, births, beds]
  measured: [count, output, intake, weight, weighed, weighing, volume, level, load, total, dose,
    dosage, loss, net, "n =", balance, maximum, max, minimum, goal, value, rate, limit, bolus, ins,
    outs, altitude, elevation, volumes, doses, counts]
  lab: [wbc, anc, platelets, platelet, plt, ck, cpk, ldh, bnp, probnp, ferritin, lipase, amylase,
    ast, alt, hcg, afp, cea, psa, dimer, triglycerides, ebl, uop, b12, cd4, igg, ige, troponin,
    glucose, phos, phosphatase, fibrinogen, kinase, neutrophils, lymphocytes, eosinophils, "i/o",
    hemoglobin, hematocrit, hgb, hb, hct, bun, cr, creatinine, pt, ptt, inr, marker]
  # Things that a number such as 2014 names.
  numbered: [sample, subject, patient, participant, form, part, unit, item, dial, para, gate, route]

rules:
  # Month names
  - name: month
    match: "<month>"
    label: Month-Of-Year
    sure: yes
  - name: person
    match: "may"
    before: "<dash>? thurner|hegglin|grunwald|grünwald"
    label: not-time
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
    before: ["<dash>|the? <day-number>", "+ / + <day-number>", "the? <ordinal> $", "twenty|thirty -? <ordinal>"]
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
    not_before: &verb
      - "be|have|not|also|need|require|cause|help|take|use|result|lead|benefit|occur"
      - "repeat|resume|return|continue|shower|drive|give|consider|represent|go|eat|apply"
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
    match: "<verb-month>|<short-month>"
    after: "<day-number>"
    before: "<two-digits> $"
    label: Month-Of-Year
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
  - name: short-year
    match: "<two-digits>"
    after: "<Day-Of-Month> <Month-Of-Year>"
    before: "$"
    not_before: ",|: <number>"
  - name: day
    match: "<day-number>"
    after: ["<Month-Of-Year> .|the|<dash>?", "<name-month>|<verb-month>|<short-month>|<month> + / +", "<Month-Of-Year> <day-number> <dash>|to|and|through"]
    not_before: "-? <unit>|<units>|<measure>|<counted>|times"
    label: Day-Of-Month
    sure: yes
  - name: day
    match: ["twenty|thirty <ordinal>", "<ordinal>"]
    before: "of <Month-Of-Year>"
    label: Day-Of-Month
  - name: day
    match: "twenty|thirty <ordinal>"
    after: ["<Month-Of-Year> the?", "on|<weekday> the"]
    label: Day-Of-Month
  - name: day
    match: "<day-ordinal>"
    after: ["<weekday>|<short-weekday> .|,? the?", "on|until|since|by|from|before|after the?"]
    before: ["$", "<dash>|for|at|with|to|and|when|she|he|we|i"]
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
      - "increase|decrease|raise|reduce|lower|titrate|limited|restricted <word>? to"
      - "1|one in"
      - "viral load"
    not_after: "<Year>|<Month-Of-Year> to"
    not_before: ["<dash>|to? <Month-Of-Year>", "levels|prices|production|harvest"]
    label: not-time
  - name: count
    match: "<far-year>"
    before: ["per|a|/ <unit>|d|dose|shift|kg", "<dosing>|daily $", "po|iv", "once|twice daily|a"]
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
    after:
      - "drained|voided|walked|weighs|takes|taking|give|take|infused|diuresed|consumes|eats|weighed"
      - "put out"
      - "<numbered>"
    label: not-time
  - name: count
    match: "<far-year>"
    after: "at"
    before: "$"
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
  - name: spoken-year
    match: "two thousand and? <small-number>|<teen>|<tens> -? <small-number>?"
    after: "in|since|until|<Month-Of-Year> of|,?"
    not_before: "<counted>|<measure>|<units>"
    label: Year
  - name: spoken-decade
    match: "twenties|thirties|forties|fifties|sixties|seventies|eighties|nineties"
    after: ["the <edge>? -?", "in|during"]
    label: Two-Digit-Year
  - name: decade
    match: "<short-decade>"
    after: ["<word-ed>|back|ago in the <edge>? -?", "the <edge>? -? '", "since|during the <edge>? -?"]
    not_after: ["<lab>|<measured>|<score>|rate|saturation|sats|remained|stayed|ranged ..."]
    label: Two-Digit-Year
  - name: quarter
    match: "q + 1|2|3|4"
    before: ["-|of|,? <Year>", "of this|last|next"]
    label: Calendar-Interval
    sure: yes
  - name: quarter
    match: "q + 1|2|3|4"
    after: ["<Year> -?", "in|during|for|since|until|by|of"]
    not_before: "<unit>|<units>|<short-unit>|<dash>|prn|°"
    label: Calendar-Interval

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
      - ".? ,? the? <day-ordinal>"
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
