# The English words that may stand between the pieces of a term, and that show where a phrase ends.
links: of in on at to from over within across around about involving affecting along throughout
determiners: the a an my his her their your its both each either this that these those other one two all
conjunctions: and or nor / &
copulas: >
  is are was were be been being am appear appears appeared appearing seem seems seemed remain remains remained
  look looks looked feel feels felt become becomes became get gets got has have had with
# With one of these inside, the mention is only its last piece, so that the cue stands before it.
cues: not no never without possibly possible probably probable likely questionably may might could previously but
degrees: >
  very quite too so still again also now somewhat rather more most less mild moderate severe slight
  marked minimal extreme significant bad some much
# Adjectives that their endings do not show.
adjectives: >
  left right l r lt rt upper lower mid middle inner outer top bottom front rear whole entire same
  acute chronic large small big little long short wide broad narrow thick thin high low deep flat full
  round sharp dull dense diffuse faint fine coarse new old recent prior early late benign malignant sudden
  frequent constant persistent intermittent recurrent prominent absent present stiff sore weak numb tight
  heavy dry red pale dark swollen tender patchy sparse soft hard stable unstable simple complex open closed
  partial complete total multiple single double redundant blurry set tiny subtle painful
# A part that has one of these is described already, and shares no finding: "supple neck and back pain".
states: >
  supple soft clear normal nontender tender stiff swollen sore unremarkable intact benign flat warm
  atraumatic normocephalic symmetric symmetrical distended nondistended regular enlarged red good
  the ct mri xray ray ultrasound exam examined
parts: >
  head scalp skull brain face forehead temple eye eyelid eyebrow eyelash ear nose sinus cheek mouth lip
  tongue tooth teeth gum palate jaw chin throat neck thyroid larynx pharynx trachea chest breast nipple rib
  sternum lung heart aorta esophagus oesophagus abdomen belly stomach bowel intestine colon rectum anus liver
  gallbladder pancreas spleen kidney ureter bladder urethra prostate testis testicle penis scrotum ovary
  uterus cervix vagina vulva pelvis groin flank back spine vertebra sacrum buttock shoulder clavicle scapula
  axilla arm humerus elbow forearm radius ulna wrist hand palm finger thumb nail hip thigh femur knee patella
  leg shin calf calves tibia fibula ankle foot feet heel sole toe limb extremity extremities trunk body
  skin bone joint muscle tendon ligament nerve artery vein hair blood
  abdominal pelvic thoracic lumbar cervical spinal facial ovarian uterine rectal colorectal gastric renal
  hepatic pancreatic cardiac pulmonary pleural pericardial femoral tibial epigastric
# Nouns that only say where in a part: "chest wall pain", "pain in the knee joint".
places: >
  wall joint muscle bone skin nerve tendon area region side lobe base apex tip shaft neck head body part
  half end portion surface cavity field zone tissue size silhouette shadow circumference
vessels: valve artery arteries vein veins
# A label that a number or letter follows.
counters: type stage grade class phase level factor group degree
fillers: mellitus appearing looking sided shaped
measures: mm cm x
# With the words above, these show that the noun before them is the last of its phrase.
phrase_enders: >
  i he she it we they you who which when while where whenever since for by as after before during until
  because if then than though although however so yet despite due secondary per via versus vs s p status
  today yesterday tonight overnight last ago x now again also too only even just always often sometimes
  twice once every up down out off back all can cannot will would should must do does did began begins
  comes came goes went makes made starts persists continues radiates radiating worse better worsens
  improves occurs seen shown found known noted given present like such especially following starting
  lasting requiring causing measuring consistent compatible suggestive suspicious concerning there here
  away anymore plus
# A term after one of these and a hyphen is another word: "pre-eclampsia".
prefixes: pre anti pseudo hyper hypo hiper hipo para peri sub micro macro dys
