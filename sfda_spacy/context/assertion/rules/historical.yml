# The finding is told as part of the patient's past. A chronic disease that is told so is
# historical too: the words say that the patient has had it, and not whether it has ended.
version: 1
flags:
  historical:
    phrase:
      - prior|previous|former|remote|old|healed|childhood|past|ex|resolved|cured|reformed|recovered
      - s/p|historical|prev|hx/o|recovering
      - status post
      - quit|quitted|stopped|discontinued|outgrew|outgrown
      - gave|given up
      - recovered from
      - survivor of
      - in |complete|full remission from
      - an earlier
      - sober|abstinent|clean from
      - has|have been off
      - kicked|beat|overcame
      - postsurgical|postoperative|post-surgical|post-operative change|changes of|from
      - sequela|sequelae|stigmata of prior|previous|old|remote
      - used to
      - complete|full|interval| resolution|disappearance of
    list:
      - history|hx|histories|antecedent|antecedents of
      - h/o|pmh|pmhx|psh|pshx|phx
      - past|previous|prior |medical|surgical|psychiatric|cardiac history|hx
      - medical|surgical|personal|psychiatric history|hx
      - history|hx |is|was |also significant|notable|remarkable|positive|pertinent for
      - history includes|included|including
      - history|hx of being on
      - background of
      - b/g
      - family history|hx of
    opening: [hx, background]
    clause:
      - previously|formerly
      - once had
      - was|were once
      - when he|she|i had
      - first|second|third|last|previous|prior|earlier pregnancy|delivery was complicated by
      - in the |distant|remote past
    subject:
      - is|are|was|were|has|have|had|which |since|now|been|all |completely|fully|spontaneously resolved|cured
      - was|were|been |successfully eradicated|outgrown
      - in |complete|full remission
    trailing:
      - quit|remote|cured|resolved|healed|discontinued
      - treated and cured|cleared|resolved
    name: [survivor, survivors, history, hx, clips, scar, scars]
    # The cue is its own finding.
    itself:
      - was a |heavy|light|lifelong|regular|cigarette|pipe smoker|drinker
      - smoked|ex-smoker|exsmoker
    # Its whole clause, on both sides: "he had pneumonia as a child".
    around:
      - as a|an |young|small child|kid|baby|infant|teenager|teen|adolescent|toddler|youngster|boy|girl
      - as a young|younger man|woman|adult
      - until his|her|their teens|twenties|thirties|forties|fifties
      - in|during |his|her|their|early childhood|infancy|youth|adolescence|teens|twenties|thirties|forties|college
      - in|during high|grade|elementary|primary|middle school
      - when he|she|i was 2|3|4|5|6|7|8|9|10|11|12|13|14|15|16|17|18|19|20|21|25|30
      - after the birth of
      - in the |distant|remote past
      - year|years|yr|yrs|decade|decades|months ago|back|earlier|previously|prior|before
      - long ago
      - a while|time back|ago
      - some time back|ago
      - once|twice|times before|previously
      - when young|younger|little|small
      - growing up
      - at birth
      - until adolescence|adulthood|puberty
      - with|during|in both|all |her earlier|previous|prior pregnancies
      - during the war
      - in the army|military|navy
      - after|following |the|her first|second|third|last child|baby|pregnancy
      - when he|she|i was two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen
      - while|when growing up
      - in his|her|their life|lifetime
      - while|when playing college|school|varsity
      - while|when playing high school
      - while|when |he|she |was serving|stationed|deployed in|overseas
      - last year|time|winter|spring|summer|autumn|fall
      - when|while he|she|i was|were young|younger|little|small|a
      - while in |the army|military|navy|service|school|college
      - but|then quit
      - at |the age of
      - at age
      - with|during|in her|a|the first|second|third|last|previous|prior|earlier pregnancy|pregnancies
      - during his|her|a|the last|previous|prior|earlier admission|hospitalization|hospitalisation|stay
    # The label of a form's field that it answers. Under `habits`, more words may follow it.
    answer:
      - former|formerly|previous|previously|prior|past|ex|ex-smoker|exsmoker|quit|stopped|remote
      - in the |distant|remote past
    habits:
      - smoking|smoker|smoke|smokes|tobacco|cigarette|cigarettes|nicotine|vaping|alcohol|etoh|drinking|drinker
      - drug|drugs|substance|ivdu|cannabis|marijuana|use|abuse|status
    # A date before the note's is a cue of the kind `around` if one of these leads to it: "in 1994".
    # So is such a date at the end of a short item: "cholecystectomy 1998".
    dated: [in, on, circa, around, back in]
    # A time after one of these is only what the finding is compared with.
    comparisons: [than, compared, compared to, comparison, unchanged, unlike, similar]
    # In a note without a date, a full date puts only these in the past, and words like "colectomy".
    operations:
      - underwent|undergone|performed|done|placed|inserted|implanted|removed|repaired|replaced|resected|excised
      - surgery|operation|repair|replacement|resection|excision|removal|fusion|fixation|amputation|reconstruction
      - transplant|transplantation|bypass|graft|grafting|stent|stents|stenting|ablation|biopsy|placement|section
      - cabg|pci|orif|tka|tkr|tha|thr|turp|chole|appy|tah|avr|mvr|tavr
    pseudo:
      - day|days|week|weeks|wk|month|months|hour|hours|year|years|yr|recent|brief|short|acute|d history|hx of
      - day|days|week|weeks|wk|month|months|hour|hours|d h/o |of
      - history|hx of |the present|presenting|current illness|complaint|problem
      - natural|clinical|social|interval|smoking history
      - year|years|yr|yrs|month|months|week|weeks|day|days|y old
      - prior to
      - the|this|these past
      - in| the| past day|days|week|weeks|month|months|year|years|few|several|couple|two|three|24|48
      - presented|presents|presenting|admitted with |a history of
      - previous|prior day|night|week|evening|study|studies|exam|examination|film|films|scan|ct|mri
      - previously healthy|well|fit|described|noted|seen|mentioned|stated|identified|demonstrated|placed
      - is|are|was|were|be|been|then used to
      - not |yet|completely|fully resolved
      - ex lap|vivo
      - to|not|never|cannot|can't|should|must|will|would|please quit
      - not|never |yet stopped
      - first time in his|her|their life
      - stress|stressors|things|events|point|time|changes in his|her|their life
      - scar tissue|formation
      - recovering from|well|nicely|slowly
      - ensure|confirm|document|verify|assess|await|until|awaiting |complete|full resolution of
      # The number after these is no year.
      - troponin|trop|bnp|probnp|ck|cpk|ldh|lipase|amylase|ferritin|dimer|wbc|anc|hcg|ast|alt|output|intake|uop|ebl
      - smoked fish|salmon|meat|meats|today|yesterday
      - has|have |been smoked
    ends:
      - now|currently|today|presently|new|recent|recently|current|ongoing|active|here|yesterday
      - presents|presented|presenting|admitted|referred|transferred|brought|seen|comes|came|arrives|evaluated|consulted|hospitalized
      - presenting|presented|presents with
      - complains|complained|complaining of
      - c/o|p/w
    # The finding is there now, whatever a section or a date in its clause says.
    overrules:
      - now|currently|today|presently|current|ongoing|active|still|since|continues|persists|yesterday
      - will|scheduled|planned|booked|upcoming
      - began|begun|started|starting|beginning|onset|presents|presenting
      - onset of
