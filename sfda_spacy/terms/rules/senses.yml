# Each holds the name of a condition and is not that condition. A term list can claim any of them.
lookalikes: [
  pulmonary hypertension, pulmonary arterial hypertension, pulmonary artery hypertension,
  pulmonary venous hypertension, pulmonary hypertensive, portal hypertension, portal hypertensive,
  intracranial hypertension, ocular hypertension, diabetes insipidus, hay fever, heat stroke,
  stroke volume, cancer center, cancer centre, ST depression, ST segment depression,
  respiratory depression, fall asleep, falls asleep, fell asleep, smoke detector, smoke alarm,
  stroke vol, stroke work, stroke index, stroke distance, seizure threshold, pain threshold,
  anxiety inventory, depression inventory, depression scale, anxiety scale, stroke scale,
  coma scale, coma score, shock index, tumor necrosis factor, tumour necrosis factor,
  cancer antigen]

# A short term before a colon, where these letters head a part of a note.
headings:
  mental status: MS MSE
  musculoskeletal: MS MSK
  physical examination: PE PX
  cardiovascular: CV CVS CVD
  chief complaint: CC
  history: FH SH PH PMH PSH HPI HX
  review of systems: ROS
  gastrointestinal: GI
  genitourinary: GU
  infectious disease: ID
  assessment: AP IMP DX
  cranial nerves: CN
  vital signs: VS BP HR RR PR
  identifier: MR MRN DOB DOS ADD RE PS
  allergies: ALL
# After the colon, these show that any letters head an examination.
examination: alert|awake|oriented|a&o|soft|supple|clear|rrr|regular rate|vitals|vss|nad|no acute distress|full rom|intact
# These show a problem in a list, or a question on a form.
problem: >
  continue|cont\b|start|stop|hold|resume|on (?!exam)|treat|s/p|status post|diagnosed|dx|since|history|hx|h/o
  |relapsing|progressive|remission|flare|stable on|followed|follow|managed|controlled|resolved|ruled out|r/o
  |provoked|unprovoked|segmental|subsegmental|saddle|anticoag|suspected|likely|possible
  |(?:yes|no|none|negative|positive|denies|denied|stable|mild|moderate|severe|trace)[ ]*(?:[.,;\n]|$)

# A short term after a number.
units:
  milliseconds: MS
  millimetres: MM
  miles: MI
  measure: CM DM MG ML CC IU GM KG LB FT HR MIN SEC DB PT CAP TAB AM PM

# Letters, another thing that they stand for, and what comes before or after them in that sense.
# The words are regular expressions, in lower case. A concept with the name of that sense keeps its matches.
phrases:
  MS:
    mental status: {before: "altered|baseline|changes? in|decreased|depressed|waxing and waning", after: "changes?|exam|is (?:alert|clear|intact)|alert|a&o|at baseline"}
    morphine sulfate: {after: 'contin|ir|\d+(?:\.\d+)? ?mg|iv|pca|drip'}
    title or degree: {before: "md,|rn,|phd,|jackson,|tandem|gc|lc", after: 'word|excel|office|teams|ccc|rd\b|\d{5}'}
  MR:
    magnetic resonance: {before: "brain|head|cardiac|breast|spine|knee|ct (?:or|and)|ct/", after: 'angio\w*|veno\w*|imag\w*|scans?|stud(?:y|ies)|spectro\w*|entero\w*|arthro\w*|cholangio\w*|elasto\w*|perfusion|sequences?|contrast|safe|conditional|compatible|(?:of (?:the )?)?(?:brain|head|spine|abdomen|pelvis|knee|neck|lumbar|cervical)'}
    medical record: {after: '#|number|no\.'}
    modified release: {after: 'tab\w*|cap\w*|\d+ ?mg'}
  RA:
    room air: {before: '(?:\d ?%|sat\w*|spo2|o2|weaned|stable|comfortabl\w+|breathing|well)(?: \d+)?(?: (?:on|in|to|at))?|\d\d on', after: 'sat\w*|spo2|abg'}
    right atrium: {before: "dilated|enlarged|la (?:and|or)|la/|rv/|rv (?:and|or)", after: 'pressures?|size|enlarge\w*|dilat\w*|(?:is|was) (?:\w+ly )?(?:dilated|enlarged|normal)|area|volume|lead|thrombus|appendage|(?:and|/) ?(?:rv|la)|mean'}
  CVA:
    costovertebral angle: {after: '(?:or \w+ )?tender\w*|ttp|pain|angle|percussion|discomfort'}
  PE:
    physical examination: {after: 'findings|reveal\w*|(?:is |was )?(?:unremarkable|normal|notable|benign|wnl)|vitals'}
    pressure equalization: {after: "tubes?"}
    physical education: {after: "class|classes|teacher|lessons?"}
    phenytoin equivalents: {before: "mg"}
  CA:
    calcium: {before: "ionized|serum|corrected", after: 'channel|\+|level|carbonate|gluconate|\d{1,2}\.\d'}
    tumour marker: {after: "125|19[ -]9|15[ -]3|27[ .-]29"}
    california: {after: '\d{5}'}
  MI:
    michigan: {before: "detroit,|arbor,", after: '\d{5}'}
    motivational interviewing: {after: "techniques?|skills"}
  AS:
    as: {after: "needed|directed|well|above|below|follows|per|tolerated|of|an?|the|described|noted|soon|prescribed"}
  ALL:
    all: {after: "other|systems|of|the|questions|four|extremities|normal|negative|rights|medications|labs"}
  AIDS:
    aids: {before: "hearing|walking|mobility|sleep|visual"}
  CAP:
    capsule: {before: 'mg|mcg|one|oral', after: "po|by mouth|daily|bid|tid"}
    capillary: {after: "refill"}
  AF:
    anterior fontanelle: {after: "(?:is )?(?:soft|open|flat)|sof"}
    afebrile: {after: ",? ?vss"}
    amniotic fluid: {after: "index|volume"}
  PD:
    peritoneal dialysis: {after: "catheter|cath|fluid|exchanges?|cycler"}
    programmed death: {after: "l ?1|1"}
  CD:
    cluster of differentiation: {after: '\d+[a-z]?'}
    compact disc: {before: "on|on a", after: "rom"}
  UC:
    urgent care: {before: "seen (?:at|in)|went to|presented to", after: "visit|davis|san"}
  HD:
    hospital day: {after: '# ?\d+|\d{1,2}'}
  ED:
    emergency department: {before: "(?:in|to|at|from|via)(?: the| our| an?)?", after: "visits?|course|physician|notes?|arrival|provider"}
  PT:
    prothrombin time: {after: '/ ?(?:inr|ptt)|\d+\.\d'}
  PAD:
    pad: {before: "heating|fat|gauze|grounding|abd"}
  DM:
    dextromethorphan: {before: "robitussin|mucinex|guaifenesin|promethazine"}
  TB:
    total bilirubin: {after: '\d{1,2}\.\d'}
  AD:
    ad lib: {after: "lib"}
  CP:
    costophrenic: {after: "angles?"}
  OD:
    right eye or once daily: {before: 'mg|drops?|gtts?|\d+/\d+'}
  CO:
    carbon dioxide: {after: "2"}
  PR:
    pr interval: {after: 'interval|segment|\d{3}'}
  SLE:
    slit lamp examination: {after: "reveal\\w*|show\\w*"}
