# Words that place, join or shade the times found by the other files.
version: 1
order: 60
words:
  roughly: [about, approximately, around, nearly, almost, roughly, at least, more than, less than,
    no more than, under, approx, "~"]
  determiner: [the, this, last, next, at least]

rules:
  - name: edge
    match: "early|mid|late"
    before:
      - "-? <Month-Of-Year>|<Year>|<Season-Of-Year>|<Day-Of-Week>|<Part-Of-Day>|<Calendar-Interval>"
      - "in? the|this|last|next <Calendar-Interval>|<Season-Of-Year>|<Year>|<Month-Of-Year>"
      - "-? to|or|and|/ -? <edge> -? <Month-Of-Year>|<Year>"
      - "in <Month-Of-Year>|<Year>"
    label: Modifier
    sure: yes
  - name: edge
    match: "end|beginning|start|middle"
    before:
      - "-? of? -? the? this|last|next? <Month-Of-Year>|<Year>|<Season-Of-Year>|<Calendar-Interval>"
      - "of|to the <word>? <Season-Of-Year>"
      - "of the <word> <Calendar-Interval>"
    not_after: "to|will"
    not_before: "today|tomorrow|yesterday|<every-unit>|this|next"
    label: Modifier
  - name: edge
    match: "end|beginning|start"
    after: "since|until|by|before the"
    before: "of"
    label: Modifier
  - name: edge
    match: "end"
    after: "<Calendar-Interval> + - +"
    label: Modifier
  - name: fiscal
    match: "fy|fiscal|financial"
    before: "<Year>|<Two-Digit-Year>|<Calendar-Interval>"
    label: Modifier
  - name: roughly
    match: "<roughly>"
    before: ["a|an? <Number>|<Period>"]
    label: Modifier
  - name: roughly
    match: "over"
    before: "a|an <Period>"
    label: Modifier
  - name: roughly
    match: "or so"
    after: "<Period>|<Calendar-Interval>"
    label: Modifier

  - name: range
    match: "between"
    before:
      - "the? <Modifier>? of|-? <Month-Of-Year>|<Year>|<Day-Of-Month>|<Hour-Of-Day>|<Day-Of-Week>"
      - "now|today and"
    label: Between
    sure: yes
  - name: range
    match: "to|through|<dash>"
    after:
      - "<Month-Of-Year>|<Year>|<Day-Of-Month>|<Day-Of-Week>|<Hour-Of-Day>|<AMPM-Of-Day> -?"
      - "<Month-Of-Year>|<Year> ( <number> )"
    before:
      - "-? the? <Modifier>? of|-? <Month-Of-Year>|<Day-Of-Week>|<Hour-Of-Day>"
      - "<Day-Of-Month> of? <Month-Of-Year>"
    label: Between
    sure: yes
  - name: range
    match: "to|through|<dash>"
    after: "<Year>"
    before: "<Modifier>? -? <Year>"
    label: Between
  - name: since
    match: "since|until|till|through"
    before:
      - "<determiner>? <Modifier>? of|-? <determiner>? <Month-Of-Year>|<Year>|<Day-Of-Month>"
      - "<determiner>? <Modifier>? of|-? <determiner>? <Season-Of-Year>|<Calendar-Interval>"
      - "<determiner>? <Day-Of-Week>|<Hour-Of-Day>|<Part-Of-Day>"
      - "<determiner>? <determiner>? <Modifier>|<NthFromStart>"
    label: Between
    sure: yes
  # "From" is an operator only where no "to" closes the range.
  - name: since
    match: "from"
    before: "the? <Modifier>? of|-? <Month-Of-Year>|<Year>|<Day-Of-Month>"
    not_before: "... to|through|until|till|into|<Between>"
    not_after: "percent|%|cent"
    label: Between
  - name: since
    match: "since"
    before: "the ... <Month-Of-Year>|<Year>"
    label: Between
  - name: since
    match: "since|until"
    not_after: "^"
    not_before: "it|they|there|this|these|we"
    label: Between

  - name: this
    match: "this"
    not_before: "<every-unit>|<term-length>"
    before:
      - "<in-a-row>? <Calendar-Interval>|<Season-Of-Year>|<Part-Of-Day>|<Part-Of-Week>|<Period>"
      - "<Month-Of-Year>|<Day-Of-Week>|<AMPM-Of-Day>"
    label: This
    sure: yes
  - name: this
    match: "that"
    before: "<Calendar-Interval>|<Part-Of-Day>|time|period"
    not_before: "<every-unit>|today|yesterday|tomorrow"
    label: This
  - name: this
    match: "the"
    before: "same|corresponding <Period>|<Calendar-Interval>"
    label: This
  - name: this
    match: "the"
    after: "at"
    before: "time|moment"
    label: This
  - name: this
    match: "the"
    after: ["during|throughout|over|for|in", "end|beginning|start|rest|remainder of"]
    before: ["season|period|year|month|quarter", "reporting|outlook|projection period"]
    not_before: "<word> of|from|between|before|after|-|<Year>|<Month-Of-Year>|<number>"
    label: This
  - name: now
    match: "now|currently|presently"
    label: This
    sure: yes
  - name: ordinary-word
    match: "current"
    after: "electric|electrical|direct|alternating|ocean"
    label: not-time
  - name: current
    match: ["current", "at present", "nowadays"]
    label: This
  - name: ongoing
    match: "ongoing|on-going"
    before: "<word>"
    not_after: "is|are|was|were|be|been|still|currently|also|remains|remain"
    label: This

  - name: ordinary-word
    match: "last"
    after: "to|will|may|can|could|should|that|which|usually|typically|only|episodes|symptoms|they"
    not_before: "<Calendar-Interval>|<Season-Of-Year>|<Month-Of-Year>|<Day-Of-Week>|<Part-Of-Day>"
    label: not-time
  - name: ordinary-word
    match: ["past medical|surgical|history", "next to|of|door", "last name", "i am"]
    label: not-time
  - name: last
    match: "last|past|previous"
    before: &times
      - "<Number>|<in-a-row>|<Calendar-Interval>|<Season-Of-Year>|<Part-Of-Day>|<Part-Of-Week>"
      - "<Month-Of-Year>|<Day-Of-Week>|<Period>"
    not_after: "half|quarter"
    label: Last
    sure: yes
  - name: recent
    match: "recent|recently"
    label: Last
    sure: yes
  - name: last
    match: ["previous|previously", "lately", "to-date", "to date"]
    not_after: "up -?"
    label: Last
  - name: last
    match: "latest|prior|preceding"
    before: "<Number>|<Calendar-Interval>|<Period>"
    label: Last
  - name: last
    match: "past"
    after: "in the"
    label: Last
  - name: next
    match: "next|coming|upcoming"
    before: *times
    label: Next
    sure: yes
  - name: next
    match: "following|subsequent"
    after: "the"
    before: *times
    label: Next
  - name: next
    match: ["future", "foreseeable future", "soon", "upcoming|forthcoming"]
    not_before: ["after", "as he|she|they|it|the"]
    label: Next

  - name: ago
    match: "ago"
    label: Before
    sure: yes
  - name: before
    match: "earlier|before|prior"
    after: "<Period>|<Calendar-Interval> -?"
    label: Before
    sure: yes
  - name: before
    match: "earlier|before"
    label: Before
  - name: before
    match: "prior"
    before: "to"
    label: Before
  - name: after
    match: "after|later|following|post"
    after: "<Period>"
    label: After
    sure: yes
  - name: after
    match: "after|later|afterwards|afterward"
    label: After
  - name: following
    match: "following"
    not_after: "the|is|are|was|were|be|been|as"
    not_before: "up|commands|:"
    label: After
  - name: after
    match: "in"
    before: "<Modifier>? <Number> <Period> $"
    not_before: "<Number> <Period> ago"
    label: After
  - name: perioperative
    match: "postoperative|postoperatively|postop|post-operative|post-op|postpartum"
    parts: {post: After}
  - name: perioperative
    match: "preoperative|preoperatively|preop|pre-operative|pre-op"
    parts: {pre: Before}
