# Words that negate, and words that only seem to.
# Letter case, hyphens and apostrophes do not matter. "a|b c" stands for "a c" and "b c".
version: 1

# Negates the list that follows: "no fever, chills or rash".
before:
  - no|without|w/o|w/out|wo|sans|nil|neither|nor|nothing|zero|ø|∅
  - denies|deny|denying|denys|deneis|deines|dnies|denie|disclaims
  - denial of
  - negative|neg|-ve for|to|of
  - pertinent|relevant|significant negatives
  - negatives
  - unremarkable|seronegative|nonreactive|non-reactive for
  - free|devoid|void of
  - free from
  - clear of
  - absence|lack of
  - absent of|for
  - lacks|lacked
  - ruled out for
  - ruled|rules him|her|them|patient out for
  - ruled|rules the patient out for
  - with out
  - nor was|is|were|are he|she|they in|on
  - nor was|is the patient in|on
  - rules out
  - excludes|refutes|disproves
  - argues|argue|argued|speaks|evidence against
  - rather than
  - instead of
  - none of
  - at no time|point|stage
  - not once
  - inconsistent|incompatible with
  - no evidence|sign|signs|indication|suggestion that
  - was|were|been r/o for
  - refuses|refusing|declined|declines
  - refusal of
  - decide|decides|decided|opted|elected against
  - opted|opts out of
  - turned down
  - cancel|cancelling|canceling|withholding|forgo|forego|forwent

# Negates the subject before it: "the murmur is inaudible".
after:
  - inaudible|impalpable|nonpalpable|non-palpable|nonexistent|non-existent
  - nonvisualized|non-visualized|nonvisualised|non-visualised|undetected
  - nowhere to be seen|found
  - not|never come|came back
  - didn't|hasn't|haven't come back
  - is|are|was|were|been |also|again|subsequently|therefore declined

# Either of the two, by grammar: "he denied pain", "pain was denied".
either_side:
  - cancelled|canceled|withheld|refused
  - called off
  - denied|excluded|refuted|disproved|disproven|lacking|discounted|eliminated
  - neither seen|found|noted|observed|detected|identified|reported|felt|palpated|heard|present
  - ruled out
  - r/o'd|r/o'ed
  - was|were|been r/o

# Negates what stands in the gap.
around:
  - ruled|rules ... out

# Results. They negate the finding next to them, but not the name of a test.
results:
  - negative|neg|-ve|absent|undetectable|nonreactive|non-reactive

# The finding was there and is gone. Like other past findings it is not negated, but sites differ
# on this, so a model may say otherwise. To negate them, list these words under `after`.
resolved:
  - resolved|disappeared|gone|subsided|ceased|abated|vanished
  - went away
  - cleared up
  - complete|full|interval resolution|disappearance of

# Negates a verb or an adjective. verbs.yml says when its subject or object is negated too.
not:
  - not|never|cannot|can't|couldn't|won't|wouldn't
  - don't|doesn't|didn't|isn't|aren't|wasn't|weren't|ain't|hasn't|haven't|hadn't
  - do|does|did|is|are|was|were|has|have|had|ca|could n't
  - no longer
  - fail|fails|failed|failing|failure to
  - unable|inability to
  - has|have|had yet to

# Points back to what was looked for: "checked for blood and none was found".
none:
  - none
  - said|says|answered|replied no

# Parts of words: "non-smoker", "pain-free", "painless".
prefixes: [non, un]
suffixes: [free, less]

# Words that negate a mention inside them: "febrile" in "afebrile".
affixed_words:
  - afebrile|apyrexial|apyretic|asymptomatic|atraumatic|anicteric|acyanotic|aseptic|avascular
  - areflexic|anovulatory|aphasic|acellular|asystolic|anechoic|insensate|incontinent|inactive
  - nontender|nondistended|nonsmoker|nondiabetic|painless

# Words that are negated when they are the whole mention: the event did not happen.
negated_words:
  - untreated|unvaccinated|unimmunized|unaffected|unaltered|uninfected|unexposed|ineffective|absent

# A mention that starts with one of these names a finding that is there: "lack of appetite".
deficits:
  - lack of
  - unable|inability|failure to

# Holds a cue word and negates nothing.
pseudo:
  - not only|just|merely|simply|least|uncommon|unusual|infrequently|surprisingly
  - not certain|sure|clear|known|unlike whether|if|why|how|that|about
  - not sure|certain|unlike|unexpected|unexpectedly
  - not to mention
  - not otherwise specified
  - not elsewhere classified
  - not limited to
  - whether or not
  - or not
  - if not
  - no|without doubt|question|wonder|matter
  - without a doubt
  - without fail|delay
  - no more|less|fewer|later|sooner|larger|bigger|greater|smaller|worse|better than
  - no better|worse|different
  - none other than
  - none the less
  - nothing but
  - with and|or|and/or without|w/o
  - with and|or with out
  - with out of
  - w/ and|or w/o
  - w/wo
  - yes/no
  - yes or no
  - no is|was
  - nitric oxide (no)
  - inhaled|exhaled no
  - do not resuscitate|intubate
  - failure to thrive|progress
  - gram|triple|coagulase|coag|rh|rhesus|false|dominant|double negative|neg|-ve
  - culture|receptor|node negative
  - negative pressure|predictive|feedback|control|controls|regulator|regulators|regulation|inotrope|balance
  - negative effect|effects|impact|correlation|thoughts|symptoms
  - negative fluid balance
  - negative t|p|u wave|waves
  - non small cell
  - non hodgkin|hodgkin's|st|stemi|q|insulin|alcoholic|steroidal|specific
  - migraine|migraines without aura
  - absence seizure|seizures|epilepsy
  - partially|partly|nearly|almost|mostly|largely|incompletely resolved|gone|subsided
  - almost|nearly|near completely|entirely|fully resolved|gone|disappeared
  - near|nearly|almost complete resolution of
  - free fluid|air|gas|wall|flap|water|t3|t4|thyroxine|light|intraperitoneal|pelvic|abdominal
  - sugar|gluten|lactose|dairy|fat|salt|latex|preservative|cell free

# The question is still open, so the mention is not negated.
uncertain:
  - rule|ruling out
  - r/o|rule|exclude|unlikely|doubtful
  - may|might|should|must not
  - may or may not
  - shouldn't|mustn't
  - rarely|seldom|hardly|scarcely ever| without
