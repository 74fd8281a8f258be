# The writer does not know whether the finding is there.
# Phrases are written as in the negation rules. `reach.py` says how far each kind of cue reaches.
version: 1
flags:
  uncertain:
    # The phrase that follows, and its alternatives: "possible pneumonia or atelectasis".
    phrase:
      - possible|probable|presumed|presumptive|suspected|questionable|equivocal|putative|poss|prob|susp
      - potential|query|queried|unconfirmed|supposed|proposed|purported|doubtful|indeterminate
      - presumptive|provisional|working|tentative|preliminary|initial|suspected|possible|probable diagnosis|diagnoses|dx of|was|is|
      - question|questions|possibility|possibilities|suspicion|suspicions|suggestion|likelihood|probability of|for
      - wonder|wondered|wondering about
      - consistent|compatible with either
      - in keeping with either
      - question
      - hypothesis|impression of
      - concern|concerns|concerned|concerning|worrisome|worrying|suspicious|equivocal for|about|of
      - concern|concerns|suspicion|question |was|were|is raised for|of|about|regarding
      - suggestive|reminiscent|evocative of|for
      - compatible with
      # After a biopsy or a culture, the same words state a diagnosis.
      - findings|features|appearance|appearances|picture|changes|symptoms|signs|presentation |is|are|was|were |most|more consistent with
      - findings|features|appearance|appearances|picture|changes|symptoms|signs|presentation |is|are|was|were in keeping with
      - most|more consistent with
      - would be consistent|compatible with
      - would be in keeping with
      - entertain|entertained|entertaining a|the diagnosis of
      - atypical|unusual for
      - deciding|decide|differentiate|distinguish between
      - does|do|did not |really|quite fit |with
      - pointed|pointing|points|oriented|directed towards|toward
      - in favor|favour of
      - favor|favour|favors|favours|favoring|favouring
      - favored|favoured to be|represent|reflect
      - concern|worry is for|of
      - the|my|our|main|primary|biggest|chief concern is|was
      - main|primary|biggest|chief concern would be
      - i'm|am|we're worried about
      - treat|treated|treating|manage|managed as
      - treat|treated|treating presumptively for
      - suspect|suspects|suspecting|doubt|consider
      - are|am considering
      - i|we |also|initially considered
      - is|be|represents|represent either
      - evoking|evoked|evokes|mimicking|resembling|resembled|resembles|simulating
      - r/o|ro|c/f|s/o
      - indeterminate|susp for
      - not convincing|diagnostic|definitive|conclusive for|of
      - leading|main|primary|top|working hypothesis|consideration|suspicion|theory is|was
      - correlate |clinically with symptoms|signs|evidence of
      - statistically
      - empiric|empirical|empirically |treatment|therapy|antibiotics|coverage|treated for|of
      - to cover |for
      - correlate|correlation |clinically|is|recommended for
      - clinical correlation |is recommended|suggested|advised for
      - can|may|could |also be seen with|in
      - can|may|could |also be seen in the setting of
      - rule|ruling out
      - to exclude
      - does|do not rule out
      - cannot|can't|couldn't |completely|entirely|definitely|totally|fully exclude
      - not|unable |to |completely|entirely|definitely|totally|fully exclude
      - evaluate|evaluation|eval|assess|investigate for
      - eval
      - check|checking|look|looking for
      - worked|work up for
    # Where one of these opens a statement, it reaches every bare name: "Doubt ACS, PE, dissection".
    alternatives:
      - doubt|consider|r/o|ro|suspect|query
      - rule out
      - evaluate|eval|assess|suspicion|concern for
    # The rest of the clause: "the opacity may be an early pneumonia".
    clause:
      - may|might|maybe|perhaps|possibly|probably|presumably|likely|conceivably|potentially|unlikely
      - could |also|well|still|even|possibly be|have|represent|reflect|indicate|suggest|explain|cause|lead|induce
      - can|may|might|could |also occur|develop|arise|recur|ensue
      - can |also represent|reflect|indicate|cause|induce|occur|produce|precipitate|result|lead
      - can|could|may|might|would |eventually|potentially|also lead to
      - should|must |therefore|also be aware|cognizant|alert
      - should|must |also be considered in|when|if
      - potential for|to
      - risk of
      - apparently caused|due|related|induced
      - suggest|suggests|suggesting
      - suggest that he|she|this|there|it
      - suggest that the patient
      - almost certainly
      - appear|appears|appeared to be associated|related|due|caused|secondary|linked
      - suggested
      - speculate|speculated|postulate|postulated|hypothesize|hypothesized|hypothesise|hypothesised
      - thought|felt|believed|presumed|suspected|assumed|considered to be|have|represent|reflect
      - seem|seems|seemed|appear|appears|appeared to represent|reflect|have|cause|induce
      - seem|seems|seemed to be
      - thought|felt|believed|presumed due|secondary|related to
      - thinks|believes|suspects|fears|worried|afraid |that he|she|it|they
      - it|this appears to be
      - i|we believe|think|suspect|assume|assumed|believed|thought|presume|presumed
      - look|looks|looked|sound|sounds like
      - possible|probable|suspected|suspect|suspicion|possibility|concern|concerned|conceivable that
      - some thought that
      - doubtful|improbable|chance|likelihood|probability that
      - not |entirely|fully convinced |that|of
      - hard|difficult|impossible|unable to say|tell|know|determine if|whether
      - unclear|uncertain|unknown|unsure|wonder|question if|whether
      - not clear|certain|sure|known if|whether
      - to see|determine|assess|evaluate|establish if|whether
      - whether
    # The list that follows: "the differential includes migraine, meningitis and sinusitis".
    list:
      - differential|differentials|ddx |diagnosis|diagnoses|considerations |would|should include|includes|included|including|is|are|was|were|of
      - differential diagnosis|diagnoses
      - ddx|d/dx
      - differential at this time|point
      - differential|diagnostic considerations|possibilities |include|are
      - differential|ddx is|remains broad|wide and|but includes|including
      - considerations|possibilities |would|also include|included|are
      - also|high on the differential
      - possible|potential|likely|alternative|other|candidate etiologies|aetiologies|causes|diagnoses|explanations are|include|included|were
      - diagnoses|etiologies|causes under consideration |are|include|included
      - possibilities includes
    # The same, where it opens a statement with no verb: "Considered gout and sepsis".
    opening: [considered, assess, evaluate, exclude]
    linked:
      - differential|differentials|ddx ... include|includes|included
      - differential diagnosis|diagnoses ... include|includes|included
    # The words in the gap.
    frame:
      - diagnosis of ... considered|entertained|suggested|proposed|evoked|raised
      - workup|testing|test|tests|serology|serologies|pcr|evaluation for ... pending
    # The phrase before it, where it ends a statement: "UTI, suspected".
    trailing: [likely, unlikely, suspected, possible, probable, presumed, questionable, doubtful, favored, was considered, were considered, r/o, rule out]
    # The label of a form's field that it answers: "Influenza A: pending".
    answer: [pending|indeterminate|equivocal|inconclusive|invalid|awaited, in process|progress]
    # The name just before it: "HIV test pending".
    name:
      - test|tests|testing|pcr|screen|serology|antigen|swab |is|are|was|were |still pending|indeterminate|equivocal|inconclusive
    # The subject of "sepsis is likely", but the rest of "the fever is likely due to sepsis".
    predicate:
      - is|are|was|were|been|be|remains|seems|appears |also|still|highly|strongly|initially|clinically|therefore|first suspected|questioned|possible|probable|favored|favoured|entertained|presumed|evoked
      - is|are|was|were|remains|seems|appears |thought|felt|considered|deemed |very|less|more|most|highly|also likely|unlikely|doubtful
      - is|are|was|were|seems|appears much|far less|more likely
      - is|are|remains difficult|hard|impossible to exclude
      - would be difficult|hard|impossible to exclude
      - is|are|was|were|been|be |also suggested|hypothesized|hypothesised|postulated
    # The subject before it: "sepsis cannot be excluded".
    subject:
      - should|must|may|might|could |also be considered
      - is|are being considered
      - is|are|remains a|another less|more likely consideration|possibility
      - would|could|can|may |also have|give a similar appearance
      - would|could|can|may |also have|give this appearance
      - was|were |also considered in|on|among the differential
      - is|are|was|were|remains|remain |also|still a|another possibility|consideration|concern
      - is|are|was|were|remains|remain|remained |also|still|high in|on the differential
      - cannot|can't|couldn't|not |be |completely|entirely|definitely|totally|fully|definitively excluded
      - cannot|can't|couldn't|not |be|been|yet |completely|entirely|definitely|totally|fully ruled out
      - should|must|to |also be excluded
      - has|have|is|are yet to be excluded|confirmed
      - has|have|is|are yet to be ruled out
      - is|are|remains|remain |still in question|doubt
      - are|were|remain all|both in|on the differential
      - are|were|remain all|both possible|possibilities|considerations
      - is|are|was|remains|seems a remote|distant|real|strong|distinct possibility
      - is|are|was|were|seems very|highly|quite improbable
      - should|must|to |also be ruled out
      - need|needs|has|have|remains to be excluded|considered
      - need|needs|has|have|remains to be ruled out
      - is|are|was|remains|seems the |most|more likely|probable|presumed|working|leading diagnosis|cause|explanation|etiology|consideration
      - is|are|was|were felt|thought|believed|considered to be |very|less|more|most|highly likely|unlikely
      - is|are|was|were|seems improbable|uncertain|questionable|unconfirmed|conceivable
      - may|might|could |also be present|developing|there
    # The phrase on either side: "atelectasis versus pneumonia".
    between: [versus, vs]
    # The phrase that it touches: "?UTI", "gout?".
    query: ["?"]
    # What these introduce is taken for granted: "this may be due to his diabetes".
    spares: [his, her, their, "patient's", "the patient's", known]
    pseudo:
      - as soon|much|far|early|long|well|quickly|little as possible
      - if|when|where|whenever|wherever possible
      - not|worst|best|lowest|highest possible
      - may|might |also|now take|use|resume|return|shower|drive|continue|go|eat|start|repeat|call|follow|give|apply
      - will|would|may|might|could |likely|probably|eventually|also need|require
      - will|would|may|might|could |likely|probably|also benefit from
      - may be discharged|given|used|taken|repeated
      - in|on|of|since|until|from|last|early|late|mid|by May
      - action|evoked|membrane|malignant|rehabilitation|rehab potential|potentials
      - no doubt|question
      - without doubt|question
      - in question
      - whether or not
      - graft versus|vs host
      - i|we would suggest
      - i suggest
      # A paper's conclusion, which has its own "may" where it is in doubt.
      - suggest that
    ends:
      - given|despite|because|since|considering
      - because of
      - in the setting|context of
      - in view|light of
      - in a|this patient
      - based on
      - as opposed to
