# Frequencies, units of time and their numbers.
# A unit is a Calendar-Interval where it names a slot of the calendar (last week), and a Period
# where it measures a length (for three weeks).
version: 1
order: 40
words:
  dosing: [bid, b.i.d., b.i.d, tid, t.i.d., t.i.d, qid, q.i.d., q.i.d, qd, q.d., q.d, qod, q.o.d.,
    qhs, q.h.s., qam, q.a.m., qpm, q.p.m., qday, qdaily, qweek, qwk, qweekly, qmonth, qh, biw, tiw,
    tds, qds, nocte, mwf, qshift, qac]
  every-unit: [hourly, daily, weekly, biweekly, fortnightly, monthly, bimonthly, quarterly, yearly,
    annual, annually, bi-weekly, bi-monthly, semiannual, semi-annual, biannual, bi-annual,
    semiannually, semi-annually, biannually, bi-annually]
  plus: ["+"]
  term-length: [long, short, medium, near, longer, shorter, mid]
  in-a-row: [consecutive, straight, successive, more, additional, full, further, whole, fiscal,
    calendar, business, working, marketing, academic, consumption, production, crop, school,
    financial]

rules:
  # "bid" is also an offer.
  - name: dosing
    match: "bid"
    after: ["<not-time> <word> <word>?", "po|iv|sc|sq|prn|take|give|apply|continue|start ..."]
    label: Frequency
    sure: yes
  - name: dosing
    match: "bid"
    case: upper
    label: Frequency
  - name: dosing
    match: "bid"
    not_after: ["<article>|to|'s ...", "takeover|hostile"]
    not_before: "for|to|of|by|on|price|$|£"
    label: Frequency
  - name: ordinary-word
    match: "bid"
    label: not-time
  - name: dosing
    match: "<dosing>"
    label: Frequency
    sure: yes
  - name: dosing
    match: "hs|h.s.|bd|od"
    after: "<not-time> <measure>|<dose-form> po?"
    label: Frequency
  - name: dosing
    match: ["q", "q + ."]
    before:
      - "+ <number> prn|°"
      - "+ 2|4|6|8|12|24 $"
      - "<number>|<number-group> -|°? <unit>|<units>|<short-unit>"
      - "other? <unit>|<AMPM-Of-Day>|<Part-Of-Day>"
    not_after: "<number> +"
    label: Frequency
  - name: frequency
    match: "once|twice|thrice"
    before: ["-? <every-unit>|<Part-Of-Day>", "a|an|per|every|each|/ <number>? <unit>|<units>"]
    label: Frequency
    sure: yes
  - name: frequency
    match: "times|x"
    after: "<number>|<small-number>|<teen>|<vague-number>"
    before: ["<every-unit>", "a|an|per|every|each|/ <unit>|d"]
    label: Frequency
    sure: yes

  # POD 3, hospital day 2, week 12
  - name: numbered-day
    match: "pod|hd|dol|ppd"
    before: "#|-? <day-number>|0"
    not_before: ["<number> <measure>|<unit>|<units>|x|times", "<Month-Of-Year>"]
    label: Calendar-Interval
    sure: yes
  - name: numbered-day
    match: "day|week|month"
    before: "#|number? <number>|<small-number>"
    not_after: ["<number>|<small-number>|a|per|/|every|each|last|this|next|same -?"]
    not_before: ["<small-number> <units>", "<not-time>|<Year>|<Month-Of-Year>", "<number> <unit>|<units>"]
    label: Calendar-Interval
    sure: yes
  - name: numbered-day
    match: "<number>|<small-number>"
    after: "pod|hd|dol|ppd|day|week|month #|-|number?"
    not_after: ["<number>|<small-number>|a|per|/|every|each|last|this|next -? <word>"]
    not_before: "<measure>|<unit>|<units>|x|times"
    label: NthFromStart

  - name: day-word
    match: "today|yesterday|tomorrow|yest|tmrw"
    label: Calendar-Interval
    sure: yes
  - name: every-unit
    match: "<every-unit>"
    label: Calendar-Interval
    sure: yes
  - name: eve
    match: "eve"
    before: "of"
    label: Calendar-Interval
  - name: term-length
    match:
      - "<term-length> -? term"
      - "<term-length> -? and|to <term-length> -? term"
    label: Period

  # Units that are something else
  - name: ordinary-word
    match: "minute"
    before:
      - "amount|amounts|focus|foci|fragment|fragments|ventilation|particles|quantities|traces"
      - "nodule|nodules|lesion|lesions|cyst|cysts|calcifications|polyp|polyps|stones"
    label: not-time
  - name: ordinary-word
    match: "minute"
    after: ["^", "is|are|was|were|very|multiple|several|numerous|few|of|with|showed|shows"]
    label: not-time
  - name: ordinary-word
    match: "minute"
    after: "a"
    before: "<word>"
    not_after: ["for|in|within|about|than|wait|after|over|under|<number>|beats|breaths|times a"]
    not_before: "or|and|to|of|ago|later|earlier|before|after|between|at|in|on|for|with|when|each"
    label: not-time
  - name: ordinary-word
    match: ["day -? care|surgery|program|hospital|case|center|centre", "minute clinic"]
    not_after: "<number>|<small-number>|same|next|the -?"
    label: not-time
  - name: ordinary-word
    match: "period|periods"
    after: "menstrual|heavy|irregular|missed|painful|her|regular"
    label: not-time
  - name: ordinary-word
    match: ["hr", "h|d|w|y + /|&|. + <word>"]
    not_after: ["<number>|<small-number>|/|per|q -?"]
    label: not-time
  - name: ordinary-word
    match: "hr"
    before: ":? <number>"
    not_after: "<number> +"
    label: not-time
  - name: ordinary-word
    match: "second"
    after: "<number>"
    before: "-? degree|opinion|dose|trimester|line|toe|digit"
    label: not-time

  - name: unit
    match: ["decade|decades|hours|minutes|seconds"]
    after: "last|next|past|following|first <number>|<small-number>?"
    label: Period
  - name: calendar-unit
    match: "<unit>|quarter"
    after:
      - "this|last|next|previous|coming|upcoming|current|that|same|corresponding <in-a-row>?"
      - "preceding|new|given|mid -?"
    label: Calendar-Interval
    sure: yes
  - name: calendar-unit
    match: "<unit>|<units>|quarter|quarters|trimester|semester"
    after:
      - "<ordinal>|<nth> -? <in-a-row>?"
      - "first|next|coming <small-number>|<number>|<number-group>"
      - "coming|upcoming|previous|these|fiscal|marketing|calendar|academic|consumption|crop"
    label: Calendar-Interval
  - name: calendar-unit
    match: "<unit>"
    after: ["per|every|each|/|q other?", "<Frequency> -? a|an -?"]
    label: Calendar-Interval
    sure: yes
  - name: calendar-unit
    match: "<unit>"
    after: ["following|prior|of|all", "of|in the"]
    label: Calendar-Interval
  # 500 a month; the peak month of the season; the months of May and June
  - name: calendar-unit
    match: "day|week|month|year"
    after: "<number> a"
    not_after: "<Year>|<Day-Of-Month> a"
    not_before: "ago|earlier|later|before|after|prior"
    label: Calendar-Interval
  - name: calendar-unit
    match: "month|year"
    before: ["of the", "-? end"]
    not_after: "a|<number>|<small-number>|<teen>|past -?"
    label: Calendar-Interval
  - name: calendar-unit
    match: "months"
    before: "of <Month-Of-Year>"
    label: Calendar-Interval
  - name: calendar-unit
    match: "weeks|months|years"
    after: "last <small-number>|<number>|<vague-number>"
    not_after: "to|will|may|can|could|should|that|which|usually|typically|they last <word>|<number>"
    label: Calendar-Interval
  - name: calendar-unit
    match: ["quarters", "quarter"]
    after: ["last|past|previous <small-number>|<number>", "the following"]
    label: Calendar-Interval
  - name: calendar-unit
    match: "weeks|days"
    after: "recent"
    label: Calendar-Interval
  - name: counted-unit
    match: "<unit>|<units>"
    after:
      - "<number>|<small-number>|<teen>|<tens>|<vague-number>|<Number> of|-|<in-a-row>?"
    not_before: ["-? old|olds", "of age"]
    label: Period
    sure: yes
  - name: short-unit
    match: "<short-unit>"
    after:
      - "x|×|q|for|every|in|over|within|past|last|lasted|after .? <number>|<number-group> -?"
      - "<Frequency> <number>|<number-group>"
    not_before: "+ <number>"
    label: Period
    sure: yes
  - name: short-unit
    match: "<short-unit>"
    after: "<number>|<small-number> -?"
    before: "ago|prior|later|earlier|after|before|post|history|hx|course|of"
    label: Period
    sure: yes
  - name: short-unit
    match: "h|mo|mth|min|sec|second"
    after: ["<number>|<small-number>|<teen>|<tens> -?", "split -?"]
    not_after: ["<word> + <number>", "<Year>|<Day-Of-Month>"]
    not_before: ["+ <number>", "and|or|-|, <ordinal>"]
    label: Period
    sure: yes
  - name: short-unit
    match: "second"
    after: "a|per|every"
    before: ["$", "or|later|ago|to|and|before|after"]
    label: Period
  # 3d, but not a 3D scan
  - name: short-unit
    match: "d|w|y"
    case: lower
    after: "<number> +"
    not_before: "echo|ct|mri|ultrasound|imaging|reconstruction|printed|mammogram|conformal|o|/"
    label: Period
  - name: short-unit
    match: "d"
    after: "<number> <dash> <number>"
    before: "$"
    label: Period
  - name: compound-unit
    match: "daylong|weeklong|monthlong|yearlong"
    label: Period
  - name: compound-unit
    match: "midweek|midyear"
    parts: {mid: Modifier, week: Calendar-Interval, year: Calendar-Interval}
  - name: age
    match: "<small-number>|<teen>|<number>"
    after: "child|children|girls|boys|aged under"
    not_before: "-? <unit>|<units>|<measure>|<number>|to|and"
    label: Period
  - name: unit
    match: "<unit>"
    after: "the"
    label: Calendar-Interval
  - name: unit
    match: "<unit>|<units>"
    label: Period
  - name: period
    match: ["period|periods|anniversary", "time period|frame", "reporting|outlook|projection period"]
    label: Period
  - name: period
    match: "time|moment"
    after: ["this|that|same|some|any", "at the"]
    not_before: "period|frame"
    label: Period

  # A range is one number: 4-6 weeks.
  - name: number
    match: "<number>|<small-number>|<teen> <dash>|to <number>|<small-number>|<teen>"
    before: ["-|<in-a-row>? <Period>|<Calendar-Interval>", "times|x a|per|daily|/"]
    not_after: "<number> + /|:|<dash> +"
    not_before: "today|yesterday|tomorrow|<every-unit>|<term-length>|period|time"
    label: Number
    sure: yes
  - name: number
    match: &number
      - "<number>|<small-number>|<teen>|<tens>|<vague-number>"
      - "<tens> -? <small-number>"
      - "<small-number> hundred|thousand"
      - "<small-number>|<number> -? and -? a -? half"
      - "<number> + ½"
    before: "of|-|<in-a-row>? <Period>|<Calendar-Interval>"
    not_before: ["of|more? today|yesterday|tomorrow|<every-unit>|<term-length>|period|time"]
    label: Number
    sure: yes
  - name: number
    match: *number
    before:
      - "-? <dash>|to|or|and -? <Number>"
      - "<in-a-row>? <Season-Of-Year>|times|nights"
      - "<in-a-row>? poor|failed|good|below-average <Season-Of-Year>"
      - "+ <Frequency>"
    not_after: "<number> + / +"
    not_before: "times higher|more|greater|the|as|lower|larger|that"
    label: Number
  # 32+4 weeks
  - name: number
    match: "<two-digits>"
    before: "<plus> <Number> weeks|wks|w"
    label: Number
  - name: number
    match: "<number>"
    after: "<Frequency> +"
    before: ["prn|°", "$"]
    label: Number
  - name: nth
    match: "<ordinal>|<nth>"
    before:
      - "-? <in-a-row>|<Number>? <Calendar-Interval>|<Season-Of-Year>|<units>|anniversary"
      - "half of the? <Year>|<Month-Of-Year>|<Calendar-Interval>|<Season-Of-Year>"
      - "<in-a-row> <word> <Season-Of-Year>"
      - "postoperative|hospital day"
    label: NthFromStart
  - name: ordinary-word
    match: "second|quarter"
    not_before: "half|term"
    label: not-time
