# Words that end, bend or extend the reach of a cue.
version: 1

# Ends the scope: "no fever but a cough".
scope_ends:
  - but|however|although|though|whereas|while|whilst|nevertheless|nonetheless|albeit|still|yet
  - except|excepting|excluding|besides|save|barring|only|just|instead|otherwise|merely
  - apart|aside from
  - other than
  - with the exception of
  - because|therefore|thus|hence|so|consequently|then|thereby
  - which|who|whom|whose|where|when|whenever|why|how|what
  - and|, now
  - positive|pos|+ve|significant|notable|remarkable for
  - pertinent positives
  - c/o|s/p|p/w
  - status post
  - presenting|presented|presents with
  - in favor|favour of
  - likely|probably|presumably|possibly|favoring|favouring

# What follows is only supposed: "return if there is no urine".
conditions:
  - if|unless|whether|until|provided|assuming
  - in case
  - as long as
  - to ensure|confirm|verify
  - make sure
  - not|isn't true|saying|mean
  - cannot|can't say
  - nobody
  - no one

# Passes the negation on to what follows: "no evidence of pneumonia".
carriers:
  - evidence|evidences|sign|signs|symptom|symptoms|sx|s/s|s/sx|findings|features of|for
  - history|hx|story|record|diagnosis|report|reports|complaint|complaints|documentation of
  - episode|episodes|bouts|attacks|recurrence|return|presence|development|occurrence|onset of
  - indication|indications|suggestion|suspicion|trace|stigmata|proof|demonstration|mention of
  - area|areas|focus|foci|site|sites|type|kind|form|sort|degree|feeling|feelings|sensation of
  - use|intake|consumption|visualization|detection|appearance|manifestations of
  - concern|concerns|suspicion|suggestion|need|requirement|criteria|indication for
  - problem|problems|trouble|issue|issues|difficulty|difficulties with
  - contact|contacts|treatment|therapy|infection with
  - exposure|exposures to
  - h/o|e/o|c/o
  - history|hx of being on
  - any of
  - test|tests|testing|screen|screening|workup|work-up|evaluation|serology|serologies for
  - culture|cultures|stain|stains|staining|swab|pcr|search|assay|examination|studies for

# The negation stops at these words, and what follows is there: "no change in the mass".
shields:
  - change|changes|increase|decrease|reduction|difference|rise|drop|alteration in|of|to
  - improvement|improvements|progression|worsening|deterioration|regression|resolution in|of
  - enlargement|extension|expansion|spread|exacerbation|aggravation|migration|displacement of
  - interval|further|significant growth of|in
  - relief of|from|for|in
  - response|reaction to
  - effect|effects|impact|influence on
  - cause|causes|source|etiology|aetiology|origin|reason|explanation|trigger of|for
  - treatment|therapy|medication|medications|cure|control|management for|of
  - complication|complications|sequelae of|from
  - awareness|knowledge|memory|recollection|extent|severity|size|duration of

# The same, for the word before them: "no pain relief".
outcomes: [relief, improvement, control, progression, response, medication, medications, medicine]

# What was not seen then is there now: "not seen on the prior study".
earlier: [prior, previous, previously, earlier, before, last, older, initially]

# Takes the negation up again: "no opacity in the lung to suggest pneumonia".
resumes:
  - to suggest|indicate|support|confirm|imply
  - to suspect
  - seen|found|noted|observed|shown to suggest|indicate
  - suggesting|indicating
  - that|which would|might|could| suggest|suggests|indicate|indicates
  - suggestive|indicative|diagnostic|characteristic|typical of
  - suspicious|concerning|worrisome|typical|diagnostic for
  - consistent|compatible with
  - in keeping with

# Opens a list of examples, which are negated too: "no symptoms, such as flushing".
examples:
  - including|namely|specifically|like
  - such as
  - in particular
  - for example
  - e.g.|i.e.
  - as well as
  - the following
  - any of the following

# After a comma or "and", these begin a finding that is present: "no rales, mild wheezing".
affirming:
  - mild|mildly|moderate|moderately|slight|slightly|minimal|minimally|trace|trivial|faint|scant
  - trace|trivial|minimal|mild|moderate|small|medium to mild|moderate|severe|medium|large
  - grade 1|2|3 to 2|3|4
  - small|tiny|large|marked|markedly|extensive|diffuse|scattered|patchy|multiple|numerous|several
  - some|few|occasional|occasionally|intermittent|daily|nightly|weekly|rare|social|socially
  - stable|unchanged|persistent|persisting|ongoing|continued|continuing|residual|known|old
  - improving|improved|resolving|healing|healed|longstanding|former|current|heavy
  - normal|good|fair|regular|clear|soft|supple|warm|alert|awake|well|intact|full|equal|adequate
  - positive|possible|probable|suspected|questionable|one|two|three|plus
  - tolerating|ambulating|eating|voiding|taking|feeling|doing|resting|comfortable|oriented
  - tachycardic|tachypneic|febrile|hypotensive|pale|obese|drowsy|lethargic

# The same, but only in the second of two items: "no wheeze, bibasilar crackles".
describing:
  - bilateral|bibasilar|basal|left|right|audible|coarse|fine|dry|productive|severe|chronic
  - worsening|increasing|increased|decreased|diminished|reduced|poor|low|high|tender|distended
  - h/o
  - history|hx of

# These make a statement of an item: "no edema, pulses intact".
states:
  - present|intact|normal|stable|unchanged|positive|elevated|improving|improved|worse|better
  - controlled|persisting|ongoing|clear|soft|supple|regular|unremarkable|wnl|pending|equal
  - since|x

# After these words a list seldom goes on: "no acute distress, cough for a week".
complete:
  - distress|contrast|complication|complications|incident|difficulty|success|assistance|aura
  - allergies|complaints|issues|problems|events|history|change|changes|improvement|relief

# These cues announce a list, which goes on past the words above.
enumerating:
  - denies|denied|deny|denying
  - negative|neg for

# Names of tests. A negative test is not a negated mention.
tests:
  - test|tests|testing|culture|cultures|screen|screening|serology|serologies|panel|assay|assays
  - exam|examination|examinations|workup|work-up|evaluation|investigation|investigations
  - study|studies|scan|scans|imaging|x-ray|x-rays|xray|radiograph|radiographs|film|films|cxr
  - ct|mri|pet|ultrasound|sonogram|echo|echocardiogram|echocardiography|ecg|ekg|eeg|doppler
  - biopsy|biopsies|cytology|histology|pathology|smear|smears|swab|swabs|stain|stains|staining
  - urinalysis|ua|pcr|labs|analysis|result|results|markers|antibodies|abs|history|colonoscopy
  - endoscopy|mammogram|mammography|angiogram|angiography|immunohistochemistry|search
  - margin|margins|sample|samples|specimen|specimens|assessment|consultation|analyses|exams
  - review of systems
  - ros

# What these are done on is there, even if they are not done: "refused a biopsy of the mass".
procedures:
  - biopsy|biopsies|resection|excision|removal|repair|drainage|debridement|ablation|fixation|reconstruction|revision
  - surgery|operation|procedure|replacement|transplant|transplantation|amputation|fusion|bypass|stent|stenting|pacemaker
  - cabg|pci|orif|tka|tha|turp|tavr|avr|egd|ercp|lp|cath|catheterization|catheterisation|cardioversion|intubation|puncture
  - ct|cta|mri|mra|pet|dexa|ultrasound|echo|tte|tee|ecg|ekg|eeg|emg|holter|cxr|x-ray|x-rays|xray|scan|imaging|mammo|pfts
  - dialysis|hemodialysis|haemodialysis|transfusion|injection|injections|physiotherapy|fna|colonoscopy|endoscopy
  - stress test|testing
  - sleep study
  - physical therapy
