# The small words of English. There is seldom a reason to change these.
version: 1

be:
  - is|are|was|were|be|been|being|am|isn't|aren't|wasn't|weren't|remains|remain|remained
  - came|come|comes back
  - returned|resulted|proved|tested
have: ["has|have|had|hasn't|haven't|hadn't"]
auxiliaries:
  - do|does|did|can|could|will|would|shall|should|may|might|must
  - don't|doesn't|didn't|cannot|can't|couldn't|won't|wouldn't

# Stands between "not" and its verb: "does not appear to have".
links:
  - appear|appears|appeared|seem|seems|seemed|able|possible|going to
  - known|found|noted|thought|felt|believed|shown|reported|observed|seen|considered|said to
  - enough|sufficient to
  - turned out to

adverbs:
  - also|ever|yet|again|now|currently|presently|today|previously|recently|already|even|really
  - all|both|quite|very|too|always|actually|apparently|reportedly|otherwise|initially|later
  - completely|entirely|totally|fully|wholly|definitely|definitively|clearly|certainly|truly|necessarily
  - reliably|confidently|safely|conclusively|convincingly|effectively|essentially|absolutely
  - subsequently|eventually|ultimately|finally|repeatedly|consistently|persistently|formally
  - clinically|radiologically|radiographically|grossly|readily|notably|significantly|obviously
  - explicitly|adamantly|firmly|spontaneously|gradually|rapidly|quickly|particularly|terribly
  - at this time
  - so far

# The place or manner of a finding is not negated with it: "no pain on walking".
prepositions:
  - of|in|on|at|to|for|from|with|w/|by|within|into|over|under|around|about|along|near|between
  - through|throughout|across|above|below|beneath|behind|against|upon|per|via|as|than|that|out

# Nor is its time or cause: "no fever after surgery".
circumstances:
  - after|before|during|following|since|despite|beyond|amid|regarding|given|post
  - due|owing|secondary|related|attributable|prior|compared|relative to
  - because of
  - in spite|view|light of
  - on account of
  - in the setting|context|presence of
  - as a result of
  - caused by
  - d/t|2/2

# These can open a sentence with no comma before its subject: "by discharge DVT was excluded".
openers: [by, at, on, after, during, following]

subjects:
  - i|he|she|we|they|you|there|i'm|i've|he's|she's|there's|they're|we've|patient|pt
  - the|this|our patient|pt
pronouns: [it, this, these, them, which, that]
articles: [a, an, the]
possessives: [his, her, their, its, my, your, our, patient's, the patient's]

# A line that ends in one of these goes on in the next.
modifiers:
  - any|acute|chronic|focal|significant|new|recent|prior|previous|further|other|obvious|definite
  - known|active|associated|gross|left|right|upper|lower|chest|abnormal|suspicious|evidence
