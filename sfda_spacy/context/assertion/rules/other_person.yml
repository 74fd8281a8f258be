# The finding is someone else's.
version: 1
flags:
  other_person:
    list:
      - family|familial |medical history|hx|h/o |of
      - fh|fhx|fmh|fmhx|famhx
      - fam hx|h/o
      - family |medical history|hx |is|was |also|strongly significant|notable|remarkable|positive|negative|pertinent for
      - maternal|paternal|parental history of
      - sick contact|contacts with
      - exposed|exposure to a|an patient|person|individual|man|woman|child with
      - born to a|an mother|woman with
      - outbreak|outbreaks of
      - contact with a|an patient|person|individual|man|woman|child with
    phrase: [maternal, paternal]
    # The cue is its own finding.
    itself:
      - smokers at|in|inside |the|his|her|their home|house|household|family
      - smoker in|inside |the|his|her|their home|house|household|family
      - live|lives|living with |a|two|several|heavy smoker|smokers
      - household smoker|smokers
    around:
      - runs|run|ran in the|his|her|their family
      - in the|his|her|their family|household
      - going around |the|his|her home|house|school|daycare|office|class
      - going around at|in
      - among |his|her|their relatives|siblings
      - mother's|father's|mom's|dad's|maternal|paternal|both side|sides
    # They are cues where the sentence is about them: see `people.py`.
    people:
      - mother|father|mom|mum|dad|parent|parents|brother|brothers|sister|sisters|sibling|siblings
      - son|sons|daughter|daughters|aunt|aunts|uncle|uncles|cousin|cousins|niece|nieces|nephew|nephews
      - grandmother|grandfather|grandma|grandpa|grandparent|grandparents|grandmothers|grandfathers
      - grandson|granddaughter|grandchild|grandchildren|stepfather|stepmother|mgm|mgf|pgm|pgf|sis|bro
      - mother's|father's|mom's|dad's|brother's|sister's|son's|daughter's|wife's|husband's
      - maternal|paternal aunt|aunts|uncle|uncles|cousin|grandmother|grandfather|grandparents|relatives
      - relative|relatives|wife|husband|spouse|partner|boyfriend|girlfriend|fiance|fiancee
      - family|household member|members
      - his|her|their children|child|kids|twin
      - his|her|their eldest|oldest|youngest|older|younger|other|first|second|middle child|children
      - identical|fraternal twin
      - his|her|their students|pupils|clients|shipmates|caregiver|carer
      - fellow traveler|traveller|passenger|worker|student|resident|inmate|soldier
      - children|kids|others at |the camp|work|church|party
      - others at|in |the home|house|household|school
      - neighbor's|neighbour's|friend's|coworker's|sister's|brother's child|children|kid|kids|baby
      - roommate|roommates|housemate|flatmate|friend|friends|neighbor|neighbour|neighbors|neighbours
      - classmate|classmates|schoolmates|playmate|coworker|coworkers|co-worker|co-workers|colleague|colleagues
      - other|several|many|some|two|three children|kids|residents|students|people
      - children|kids at|in |the|his|her school|daycare|nursery|class|home
      - teacher|cellmate|bunkmate|workmate|officemate|babysitter|nanny|teammate|teammates|boss|contacts|in-law
      - his|her|their|whole|entire family
      - another child|kid|student|resident|inmate|passenger|patient|person
      - a child|kid|boy|girl|student in|at his|her|the class|school|daycare|nursery
      - people he|she|they live|lives|work|works with
      - someone|somebody|everyone|donor
      - nobody|anyone|anybody|everyone else
      - no one else
      - his|her|their|family dog|cat|pet
      - other driver|passenger
    # Before a person, these say that what came earlier is that person's.
    found_in: [in, affects, affected, affecting, involves, killed]
    # After a person, these say that what follows is that person's own.
    has:
      - with|w/|who|also|both|each|died|dies|deceased|passed|succumbed|suffers|suffered|suffer|developed|underwent
      - diagnosed|treated|affected|hospitalized|hospitalised|tested|contracted|survived|carries|smokes|smoked|drinks
      - takes|took|taking|uses|receiving|undergoing|having|experiencing|experienced|got|caught|struggles
      - came|come|comes down with
      - advanced|uncontrolled|untreated|elevated|decompensated|complicated|longstanding
      - found|known|noted|said|thought to have
      - evaluated|followed|screened for
      - worked up for
      - committed|attempted|went|became|born|required|needed|fought|battled|inherited|presented
      - coughing|vomiting|sick|ill|positive|recovering|dying|living|alive|healthy|battling|known|infected|operated
    # After a person, these say that the person only tells or helps.
    tells:
      - say|says|said|report|reports|reported|state|states|stated|note|notes|noted|notice|notices|noticed
      - deny|denies|denied|describe|describes|think|thinks|thought|feel|feels|felt|believe|believes|tell|tells|told
      - bring|brings|brought|found|saw|sees|heard|gave|gives|calls|asks|wants|requests|recalls|claims
      - admits|endorses|adds|mentions|relates|indicates|explains|confirms|agrees|understands|wonders|worries|complains
      - drove|drives|took him|her
      - manages|administers|organizes|organises|supervises|accompanies|assists|visits|checks
      - concerned|worried|present|here|aware|unsure|unaware|available|translates|provides|helps|will|should|can|seen
      - at |the bedside
      - concerned|worried about|for|that
    pseudo:
      - relative to
      - donor site|sites|nerve|artery|graft
      - daughter cyst|cysts|cell|cells
      - sister mary joseph
      - maternal age|effort|efforts|pushing
    # Which pronoun goes on speaking of whom: "Her father died. He had gout."
    he: [father, dad, brother, son, uncle, nephew, grandfather, grandpa, husband, boyfriend]
    she: [mother, mom, mum, sister, daughter, aunt, niece, grandmother, grandma, wife, girlfriend]
    linked:
      - mother's|father's|mom's|dad's|brother's|sister's|wife's|husband's death ... to|from|by
      - mother's|father's|mom's|dad's|brother's|sister's|wife's|husband's cause ... was
      - lost his|her|a|both father|mother|brother|sister|son|daughter|wife|husband|parents ... to
    ends:
      - because of
      - presents|presented|presenting|referred
      - presents|presented|presenting with
      - personal history
      - the patient's own
      - his|her own problem|problems|history|symptoms|diagnosis|health
      - patient|pt|herself|himself|personal|personally
      - the|this|our patient|pt
    overrules:
      - we|i|patient|pt|herself|himself|personal|personally
      - the|this|our patient|pt
