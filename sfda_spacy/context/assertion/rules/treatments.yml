# Drugs and procedures. An allergy, and anything only planned or advised, is hypothetical. A stopped
# drug is historical. One that was refused or cancelled is left to the negation rules.
version: 1
flags:
  hypothetical:
    # Its object or its subject, by grammar: "we recommend a biopsy", "a biopsy is recommended".
    treatment:
      - recommend|recommends|recommended|recommending|advise|advises|advised|advocate|advocated|propose|proposed
      - plan|plans|planned|planning|schedule|scheduled|scheduling|reschedule|rescheduled|book|booked|slated
      - arrange|arranged|arranging|offer|offered|contemplated|contemplating|anticipate|anticipated|overdue
      - contraindicated|contra-indicated|defer|defers|deferred|deferring|postpone|postponed|inadvisable|avoided|abandoned
      - put off
      - is|are |due to undergo|start|begin|receive|commence
      - is|are|was|were not |considered|felt|thought an option
      - is|are|was|were not |considered|felt|thought feasible|advisable|appropriate|safe|warranted|suitable
      - is|are|was|were |considered|felt|thought|deemed too risky|dangerous|hazardous
      - is|are|was|were considered|felt|thought|deemed to be too risky|dangerous|hazardous
      - i|we |would suggest
      - is|are |strongly|clearly warranted|advisable
    # The same, but only for what is worded as a procedure, or as a drug: "consider gout" is a doubt.
    procedure:
      - consider|considering|considered|suggest|suggests|suggested|discuss|discussed|need|needs|await|awaits|awaiting
      - order|ordered|request|requested|requesting|obtain|check|recheck|due|upcoming|future|wants|desires|requests
      - refer|referred|referral|referring|listed|consented|preop|pre-op|waiting|cleared|prepare|preparing|preparation
      - is|are indicated|needed|required|next
      - &weighed should|must|may|might|could |also be considered
      - is|are being considered
      - is|are|was|were|been |also suggested
      - is|remains an option
      - interested in
      - need|appointment|waitlist|waitlisted for
      - waiting|wait list
      - possibility|benefits|role of
      - is|are|was|were not possible
      - missed
      - talked|talk|thinking about
      - agrees|agreed|consents|consented to
      - to follow
      - set up
      - is|are |due to have
    drug:
      - "all :"
      - consider|considering|considered|suggest|suggests|suggested
      - *weighed
      - is|are being considered
      - is|remains an option
      - interested in
    # The treatments after it.
    following:
      - allergic|allergy|allergies|hypersensitive|hypersensitivity|sensitive|sensitivity|sensitivities|intolerant|intolerance|intolerances to
      - intolerant|intolerance of
      - allergies|allergy|intolerances|sensitivities include|includes|including|are|is|except
      - allergies except|but for|to
      - allergy list includes
      - allergic to nothing except|but
      - allergy|allergies is|are to
      - not|never tolerate|tolerated
      - didn't|doesn't tolerate
      - no role|place for
      - pros and cons of
      - due for
      - options |discussed|offered include|included|are|were
      - hives|rash|swelling|itching|anaphylaxis|reaction when|whenever|after |he|she takes|taking|given
      - too high|great|risky|frail|sick|ill|unwell|unstable|old|weak for
      - allergies other than
      - "allergy|allergies|allergic|intolerant :"
      - reaction|reactions|anaphylaxis|anaphylactic|angioedema|hives|urticaria|rash to
      - anaphylaxis|angioedema|hives|urticaria with|from
      - get|gets |a rash with|from
      - cannot|can't|couldn't tolerate|take
      - unable to tolerate|take
      - candidate|eligible|ineligible|unsuitable|unfit|suitable|qualify|qualifies for
      - preclude|precludes|precluded|precluding|prohibit|prohibits|prohibited|prohibiting|contraindicates
      - contraindication|contraindications to|for
      - hold|holding|held off |on
      - recommendation|recommendations for|of
      - plan|plans|recommendation is|was |for
      - will|would|may|might|could |likely|probably|eventually|also need|require
      - will|would|may|might|could|should |likely|probably|also benefit from
      - not|never want|wish
      - doesn't|didn't want
      - option|options of
      - next step is
      - next step will|would be
      - in anticipation of
      - refrain|abstain from
      - stay away from
      - not to start|give|use|prescribe|initiate|undergo|pursue|perform|restart|resume
    # These count before one of the verbs under `gives`: "will start", "to be done".
    intent:
      - will|shall|should|must|would|we'll|i'll|he'll|she'll|could|may|might|let's|i'd|we'd|they'll
      - going|needs|need|needed|intend|intends|wants|want|wishes|hope|hopes|hoping|willing|ready|agrees|agreed
      - reasonable|prudent|wise|advisable|appropriate|best|unwilling|keen|eager|prefer|prefers|expect
      - told|asked|instructed|encouraged|urged|counseled|counselled
      - consider|considering|considered|discuss|discussed|suggest|suggests|suggested|reluctant|hesitant
      - talked|talk|thinking|discussion about|of
      - interested in
      - possibility of
    # The names before it.
    allergen:
      - as an allergy|allergen|intolerance
      - causes |a|an anaphylaxis|hives|angioedema|rash
      - allergy|allergies|allergic|intolerance|intolerances|intolerant|hypersensitivity|sensitivity|sensitive|anaphylaxis
    # The procedure before it.
    ahead:
      - tomorrow
      - next week|month|year|visit|spring|summer|autumn|fall|winter|monday|tuesday|wednesday|thursday|friday
      - in 1|2|3|4|5|6|8|10|12|a|one|two|three|four|five|six|ten week|weeks|month|months|year|years
      - in the |near future
      - as an outpatient
      - to be done|performed|scheduled|arranged|obtained
    # Later in the sentence, these say that the plan was carried out.
    undoes: [performed|done|completed|obtained|underwent|started|given|showed|revealed, carried out]
    pseudo:
      - as |previously|originally planned|scheduled|recommended|advised|ordered|discussed|requested
      - treatment|care|discharge|action plan
      - in order
      - well|is|was tolerated
  historical:
    treatment:
      - stop|stops|stopped|stopping|discontinue|discontinued|discontinuing|d/c|d/c'd|d/ced|dc'd|dced|ceased|cease
      - hold|holding|held|suspend|suspended|paused|pause|deprescribed
      - on hold
      - put|placed on hold
      - taken|weaned|tapered|titrated|came|come|went|gotten|turned off
      - take|took|wean|weaned|tapered|got him|her|you off
      - is|are|was|were|been|remains|now|currently|still|stay|stayed |now|currently|still off
    drug: [completed|finished|ended|dc|dropped|removed|withdraw|withdrawn|withdrew|interrupted|off]
    following:
      - discontinuation|cessation|withdrawal|interruption|suspension of
      - completed|finished |a|the|his|her course|courses|cycles of
      - ran|run out of
      - in place of
      - substituted for
      - used to take|use
      - used to be on
    # The first of two drugs.
    replaced:
      - switch|switched|switching|change|changed|changing|transition|transitioned|converted|de-escalated|narrowed
      - switch|switching|switched|change|changed|transition|transitioned |over to
      - replace|replaced|replacing|swapped|substituted
    # The drug that was taken before it.
    until: [until, till]
    undoes: [restarted|resumed|reinstated|reintroduced|reinitiated|recommenced]
    pseudo:
      - fell|fall|falls|falling|fallen|thrown|jumped|slipped|broke|broken|cut|wore|wears|wearing|comes|coming|days|time off
      - off and on
      - on and off
      - off label|balance|work
      - hold|holding|held off |on
      - stop|stopping|cease smoking|drinking|vaping
      - hold for
      - holding area|room|bay
      - held in|together
      - d/c home|to|summary|instructions

# The words that those cues read.
treatments:
  # Verbs that give, order or do a treatment.
  gives:
    - start|starts|starting|started|begin|beginning|begun|initiate|initiating|initiated|commence|commencing|commenced|instituted
    - add|adding|added|try|trying|tried|trial|give|giving|given|administer|administered|prescribe|prescribing|prescribed
    - restart|restarting|restarted|resume|resuming|resumed|take|taking|taken|use|using|used|receive|receiving|introduce
    - schedule|scheduling|scheduled|arrange|arranged|book|booked|order|ordering|ordered|request|plan|offer|offered
    - obtain|obtaining|obtained|get|getting|check|checking|checked|recheck|repeat|repeating|repeated|send|sent|draw|drawn
    - undergo|undergoes|undergoing|have|having|do|doing|done|perform|performing|performed|pursue|pursuing|attempt|attempted
    - proceed|proceeding|refer|referred|put|putting|place|placed|insert|inserted|consider|need|needed|require|required
    - switch|switching|switched|change|changed|transition|transitioned |over to
    - set|setting |him|her up
    - treat|treated |him|her with
    - proceed|proceeding to
    - go|going|move|moving ahead|forward with
    - go|going|return|back for|on
    - carried out
  # Verbs that go on with a treatment, or do something else with it. They end a list of names.
  keeps:
    - continue|continues|continued|continuing|cont|maintain|maintaining|keep|keeping|stay|staying|remaining
    - increase|increased|increasing|decrease|decreased|decreasing|reduce|reduced|reducing|lowering|titrate|adjust
    - taper|tapering|wean|weaning|monitor|monitoring|follow|following|watch|watching|treat|treating|manage|managing
    - stop|stopping|discontinue|discontinuing|hold|holding|quit|quitting|encourage|see|call|review|await|avoid
    - tolerate|tolerates|tolerated|tolerating|takes|uses|ok|okay|fine|s/p
  # These may stand between a cue and its verb or its treatment.
  fillers:
    - then|just|likely|probably|possibly|therefore|still|soon|first|instead|please|promptly|immediately|empirically
    - temporarily|permanently|since|strongly|highly|tentatively|relatively|abruptly|electively|best|self|thus|like
    - go ahead and
  # These pass a cue on to what follows: "a course of steroids".
  passes:
    - use|course|courses|trial|dose|doses|initiation|addition|administration|cycle|cycles|round|placement|insertion of
    - treatment|therapy|anticoagulation with
    - day|days|week|weeks|month|months|mg|units of
  # These end a name, and after "changed to" they show that only the dose has changed.
  times:
    - today|tomorrow|tonight|yesterday|overnight|last|next|daily|nightly|weekly|twice|once|every|bid|tid|qid|qd|qhs|prn
    - po|oral|indefinitely|pending|secondary
  # In "discussed the biopsy results", the biopsy has been done.
  reports: [result|results|findings|report|reports|site|level|levels|dose|dosage|dosing]
  # What follows these in a list of allergies is the reaction.
  causes:
    - cause|causes|caused|causing|gives|gave|produces|produced|induced|triggers
    - results|resulted|resulting|leads|led in|to
    - "reaction|rxn :"
  # What follows these is no reaction, but a member: "Foods: peanuts".
  classes: [drug|drugs|medication|medications|meds|food|foods|environmental|other|antibiotic|antibiotics|name|allergen|agent]
  # Reactions and reasons, beside words that end as "gastritis" and "anemia" do.
  findings:
    - &skin rash|rashes|hives|urticaria|itch|itching|itchiness|pruritus|swelling|edema|oedema|angioedema|anaphylaxis|shock
    - &gut nausea|vomiting|emesis|upset|constipation|cramps|cramping|pain|pains|dizziness|drowsiness|confusion|delirium
    - &chest cough|wheeze|wheezing|breath|breathing|sob|tightness|flushing|redness|blisters|palpitations|syncope|fever|fevers
    - hallucinations|agitation|anxiety|depression|insomnia|fatigue|weakness|tremor|seizure|seizures|jaundice|ulcer|ulcers
    - bleed|bleeds|bleeding|hemorrhage|haemorrhage|bruising|clot|clots|failure|injury|syndrome|disease|disorder|sjs
    - asthma|eczema|diabetes|pneumonia|infection|infections|sepsis|cancer|tumor|tumour|stroke|migraine|gout|reflux|obesity
    - hernia|mass|nodule|lesion|cyst|polyp|fracture|abscess|aneurysm|cataract|wound|stone|stones|fibrillation|arrhythmia
    - htn|dm|copd|chf|cad|ckd|aki|uti|gerd|afib|dvt|symptoms|allergy|allergies|reaction|intolerance|hypersensitivity
  # Beside words that end as "lisinopril" and "amoxicillin" do.
  drugs:
    - aspirin|asa|coumadin|plavix|lovenox|eliquis|xarelto|lasix|digoxin|insulin|lithium|morphine|codeine|tylenol|acetaminophen
    - paracetamol|naproxen|tramadol|tamoxifen|allopurinol|colchicine|levothyroxine|sertraline|bactrim|keflex|augmentin|cipro
    - sulfa|pcn|latex|iodine|tpa|nsaid|nsaids|ppi|ssri|doac|noac|abx|chemo|chemotherapy|immunotherapy|radiation|radiotherapy
    - antibiotic|antibiotics|anticoagulant|anticoagulants|anticoagulation|steroid|steroids|corticosteroids|diuretic|diuretics
    - blocker|blockers|inhibitor|inhibitors|opioid|opioids|antidepressant|antidepressants|bisphosphonate|therapy|supplementation

sections:
  # `only` keeps a section's flag to the treatments, or the procedures, that it lists.
  allergies:
    flag: hypothetical
    only: treatments
    headings:
      - known|current |drug|medication allergies
      - drug|medication| sensitivities|intolerances|intolerance|allergens
      - adverse |drug reactions
      - allergies|allergy |and|& sensitivities|intolerances|intolerance|adrs|alerts|reactions
      - allergies to medications|medicines|drugs
      - allergy list|history|information
      - allergen reaction|reactions
      - adr|adrs
    parts:
      - drug|drugs|medication|food|foods|environmental|other|reaction|reactions|severity|unknown|mild|moderate|severe
      - *skin
      - *gut
      - *chest
  stopped_medications:
    flag: historical
    only: treatments
    headings:
      - discontinued|stopped|held|inactive|past|previous|former medications|medicines|meds|drugs
      - medications|medicines|meds|drugs discontinued|stopped|held
      - stop taking |these|the medications|medicines
      - stop taking
  plan:
    flag: hypothetical
    only: procedures
