# Sentences whose status is known. {m} is one of the user's mentions, and {x} another.
# (a|b) is a choice. `train` and `probes` share no wording, and the stress tests have their own.
train:
  present:
    - "(She|He|The patient) (has|reports|developed|complains of|presents with|was found to have) {m}."
    - "(She|He) was (admitted|seen|treated|referred) (for|with|because of) {m} (today|yesterday|last night|this week)."
    - "(Imaging|The biopsy|Examination|The scan|Testing) (confirmed|showed|revealed|proved|demonstrated) {m}."
    - "{m} (was confirmed|is present|persists|has worsened|was noted|is improving|began on Monday)."
    - "(His|Her) (wife|son|mother|daughter|friend|carer) (says|reports|noticed|tells us|is worried) that (he|she) has {m}."
    - "(Brought in|Accompanied|Driven here) by (his|her) (father|sister|partner) (for|because of) {m}."
    - "(Her|His) (mother|brother|aunt) had {x}, (and|but) the patient has {m}."
    - "A (three-day|two-week|short|recent) history of {m}."
    - "History of {x}, (now|who presents|admitted today) with {m}."
    - "{m}, (possibly|probably|perhaps) (due to|from|caused by) {x}."
    - "(Because of|Given|In view of) (his|her) {m}, (we will watch for|there is a risk of|call us about) {x}."
    - "No {x}, but (there is|she has|he has) {m}."
    - "We (report|describe|present) a (case of|patient with|woman who developed) {m} (after|during|following) {x}."
    - "{x} (caused|led to|was followed by|was associated with|resulted in) {m}."
    - "{x} and {m}."
  absent:
    - "(She|He|The patient) (denies|has no|does not have|never had|is free of|did not develop) {m}."
    - "(No|Without|Negative for|No evidence of|No sign of) ({x} or |){m}."
    - "{m} (was not seen|is absent|was ruled out|was excluded|is not present|was never found)."
    - "(Imaging|The biopsy|The scan) (did not show|failed to reveal|excluded|shows no) {m}."
  possible:
    - "(Possible|Probable|Suspected|Presumed|Questionable|Likely|Query|Rule out) {m}."
    - "(This|The finding|The picture|It) (may be|might be|could be|could represent|is probably|seems to be|points to|hints at|is suggestive of|resembles|is reminiscent of) {m}."
    - "{m} (is suspected|was suspected|cannot be excluded|is a possibility|was considered|remains unproven|is conceivable|is in doubt|was proposed|has not been established|is debatable|was our working diagnosis)."
    - "(We|The team|Her doctor) (suspected|considered|wondered about|assumed|speculated about|hypothesised|leaned towards|thought of|feared) {m}."
    - "It is (unclear|uncertain|not known|hard to say|open to question) whether (she has|he has|this is|there is) {m}."
    - "(The differential includes|Candidates are|Other explanations include|This is either) {x} or {m}."
    - "{x} (may|might|could|can|is thought to|appears to|is believed to|seems to) (cause|induce|lead to|be associated with|contribute to|explain) {m}."
    - "(These results|Our findings|The data|This case) (suggest|raise the possibility of|would point to|are compatible with) {m}."
    - "(Clinicians|Physicians) should (be aware of|consider|keep in mind|be alert to) (the possibility of|possible|potential) {m}."
    - "A (provisional|presumptive|tentative|first) diagnosis of {m} was (made|given|proposed)."
  hypothetical:
    - "(Call|Return|Come back|Seek help|Phone the clinic) (if|in case of|in the event of|should there be|at the first sign of|for any) ({x} or |){m}."
    - "(If|Should|Whenever) (she|he|you) (develop|notice|experience|get) {m}, (stop the drug|go to hospital|let us know)."
    - "(Take|Give|Use) (one tablet|two puffs|the cream) (as needed for|prn|when required for|only in case of) {m}."
    - "The (risks|dangers|possible complications|hazards) (include|were explained, among them|are) {x}, {m} and death."
    - "(She|He) is (at risk of|prone to|likely one day to get|being monitored for|to be watched for) {m}."
    - "(Treatment|A drug|The device) was (given|started|used) (to prevent|to avoid|to ward off|as protection from|to lower the chance of) {m}."
    - "{m} (prophylaxis|prevention|precautions|vaccination|screening) (was given|was started|was discussed|is due)."
    - "(We plan|The plan is for|She is scheduled for|We intend to proceed with|He is awaiting) {m} (next month|later|in future)."
  historical:
    - "(History of|Past history of|Known past|Previous|Prior|Remote|Status post|Former) ({x} and |){m}."
    - "(She|He) (had|suffered|was treated for|survived|went through) {m} (as a child|in 1998|in 2006|years ago|long ago|in the past|in her twenties|at school|a decade earlier|once before)."
    - "(Many years ago|In 2003|As a student|In infancy|Back then) (she|he) (had|developed|was diagnosed with) {m}."
    - "(Her|His) (medical history|past|background|record) (includes|is notable for|lists) {x} and {m}."
    - "(She|He) (used to have|has outgrown|recovered long ago from|formerly had|is a survivor of) {m}."
    - "{m}, (long since cured|now in remission|resolved years ago|many years back)."
  other_person:
    - "(Her|His|The patient's) (mother|father|brother|sister|son|daughter|aunt|uncle|cousin|grandmother|wife|husband|stepson|twin) (has|had|died of|suffers from|was diagnosed with|is being treated for|lives with) ({x} and |){m}."
    - "(A|One|His|Her) (roommate|colleague|friend|classmate|tenant|landlord|pupil|client|fellow traveller) (has|had|came down with|is ill with) {m}."
    - "(Family history of|FH of|There is a strong family history of) ({x} and |){m}."
    - "{m} (runs in the family|in her mother|in two uncles|on the father's side|affects several relatives)."
probes:
  present: ["The registrar documented {m}.", "According to the porter's wife, he has {m}.", "{m} is now obvious."]
  absent: ["The registrar documented no {m}.", "{m} could not be found."]
  possible: ["The registrar suspects {m}.", "{m} seems possible."]
  hypothetical: ["Tell the registrar if {m} appears.", "There would be a danger of {m}."]
  historical: ["The porter had {m} in 1987.", "Earlier in life she had {m}."]
  other_person: ["The porter's father has {m}.", "Both of his sisters have {m}."]
