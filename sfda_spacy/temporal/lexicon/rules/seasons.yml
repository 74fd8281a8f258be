# Seasons and parts of the day. Regional season names are not listed: they are learnt.
version: 1
order: 30
words:
  season-word: [season, seasons, seasonal]
  season-kind: [rainy, dry, wet, lean, growing, planting, harvest, harvesting, cropping, rain,
    rainfall, monsoon, hunger, agricultural, flu, influenza, allergy, pollen, holiday]
  day-part: [morning, mornings, afternoon, afternoons, evening, evenings, night, nights, noon,
    midnight, midday, tonight, nightly, bedtime, daytime, nighttime]

rules:
  - name: season
    match:
      - "<season-kind> -? season|seasons"
      - "<Season-Of-Year-term> <season-kind>? <season-word>"
      - "<Season-Of-Year-term> / <word> <season-word>?"
      - "<Season-Of-Year-term> / <word> / <word> <season-word>?"
      - "<name> / <Season-Of-Year-term> <season-word>?"
      - "summer|winter|spring|autumn|fall season|seasons"
      - "long|short -? rains season|seasons"
    label: Season-Of-Year
    sure: yes
  - name: named-season
    match: ["<name> season|seasons", "<name> / <word> <season-word>"]
    label: Season-Of-Year
  - name: named-season
    match: ["<name>", "<name> / <word>"]
    before:
      - "<Year>? rains"
      - "<Year>? rainy|dry|wet season|seasons"
      - "<Year> seasons"
      - "and <Season-Of-Year>|<Season-Of-Year-term>"
      - "and <name> <Year>? rains"
      - "( <Month-Of-Year> <dash>|to <Month-Of-Year> ) <Year>? rains|season"
    label: Season-Of-Year
  - name: ordinary-word
    match: "seasonal"
    before: "allergies|allergy|allergic|affective|rhinitis|influenza|flu"
    label: not-time
  - name: ordinary-word
    match: "season"
    after: ["to|not", "^"]
    before: "food|foods|meals|with|your"
    label: not-time
  - name: season
    match: "<season-word>|summer|summers|winter|winters|autumn|springtime|summertime|wintertime"
    label: Season-Of-Year
    sure: yes
  - name: season
    match: "seasonally|monsoon"
    label: Season-Of-Year
  - name: season
    match: "spring|fall"
    after:
      - "last|next|this|past|every|early|late|mid|since|until|in|during|by -?"
      - "<Season-Of-Year> and|or|to|/|<dash>"
    not_after: ["her|his|the|their|a last", "resulted|resulting|results in"]
    not_before:
      - "risk|precautions|prevention|safety|from|off|down|onto|clinic|water"
      - "occurred|happened|resulted|caused"
      - "was witnessed|unwitnessed|mechanical|due|caused"
    label: Season-Of-Year
    sure: yes
  - name: season
    match: "spring|fall"
    before: ["of? <Year>", "and|or|to|/|<dash> <Season-Of-Year>|spring|fall", "semester|rains|months"]
    label: Season-Of-Year
    sure: yes
  - name: season
    match: "spring|fall"
    after: "in|over the"
    not_after: "injured|hurt|sustained|broke|fractured|hit|struck ... in the"
    not_before: "risk|from|off|down|prevention"
    label: Season-Of-Year
    sure: yes
  - name: season
    match: "spring"
    not_after: "a|to|coil|metal|hot|mattress|<name>"
    not_before: ["-? loaded|water|back|ligament|from|up|coil", "in|of|on the"]
    label: Season-Of-Year
  - name: ordinary-word
    match: "fall|falls|spring|springs"
    label: not-time

  - name: ordinary-word
    match: "<day-part>"
    before: ["-? sweats|sweat|sickness|blindness|terrors|vision|primrose|guard", "-? after pill"]
    label: not-time
  - name: overnight
    match: "overnight"
    parts: {over: Last, night: Part-Of-Day}
  - name: part-of-day
    match: "<day-part>"
    not_after: "good"
    label: Part-Of-Day
    sure: yes
  - name: part-of-day
    match: "dawn|dusk|sunrise|sunset|lunchtime"
    after: "at|before|after|until|by|around"
    label: Part-Of-Day
  - name: weekend
    match: "weekend|weekends|weekday|weekdays"
    label: Part-Of-Week
    sure: yes

# How season names are learnt from your text.
learn:
  Season-Of-Year:
    # A new word must be seen in front of one of these,
    before:
      - "season|seasons|rains"
      - "<season-kind> season|seasons"
      - "/ <word> season|seasons|rains"
    # and at least half of its uses must be in front of those or these.
    also_before:
      - "seasonal|rain|rainfall|harvest|harvests|crop|crops|production|planting|assessment"
      - "- producing|growing|dependent|cropping"
      - "/ <word> seasonal|rain|rainfall|harvest|/"
    # One use like a person's name rules a word out.
    never_after: ["<title>", "patient|pt :?"]
    never_before:
      - "said|says|reports|denies|states|presents|complains"
      - ",? md|rn|phd"
      - "' s"
    # So does being an ordinary word: one in any word list, one here, or one with an English ending.
    never: [main, major, minor, long, short, heavy, light, moderate, good, poor, bad, normal,
      average, high, low, peak, cold, hot, warm, cool, current, recent, new, off, full, total,
      primary, secondary, crop, food, farm, fire, flood, storm, hurricane, cyclone, malaria,
      widespread, erratic, adequate, inadequate, intense, strong, weak, severe, mild, steady, busy,
      football, soccer, baseball, basketball, hockey, ski, tourist, rice, maize, wheat, cereal,
      better, worse, best, worst, single, entire, whole, prior, post, pre, abundant, sufficient]
    never_ending: [ing, ed, al, ive, ous, able, ible, tion, sion, ment, ly, ern, est, ful, less]
