# General English and medical word knowledge for `sfda terms`. Model-written, and no list of synonyms
# for any concept. Each key is a meaning. Its entries are whole words, or Greek and Latin roots,
# which end in a hyphen. "Nephromegaly" is read as kidney + large.

# Parts of the body. A phrase that names another part than the term is another concept.
sites:
  abdomen: abdomin- abdominal belly tummy lapar- celi-
  adrenal: adren- suprarenal
  ankle: malleol- tars-
  anus: anal proct-
  aorta: aort-
  appendix: appendic- append-
  arm: brachi-
  armpit: axill- underarm
  artery: arteri- arter-
  atrium: atri-
  back: dors-
  bile: chol- bili- biliary
  bladder: cyst- vesic-
  blood: hem- hemat- em- sanguin-
  bone: oste- oss- osseous bony skeletal
  bowel: enter- intestin- gut
  brain: encephal- cerebr-
  breast: mast- mamm-
  bronchus: bronch- bronchi-
  buttock: glute-
  calf: calves sural
  cartilage: chondr-
  cerebellum: cerebell-
  cheek: bucc- malar zygomat-
  chest: thorac- thorax thorax- pector- pectus steth-
  chin: geni-
  collarbone: clavicle clavicul- cleid-
  colon: col- colon-
  cornea: kerat- corne-
  diaphragm: phren- diaphragmat-
  ear: ot- aur- auricle auricul- pinna pinnae
  elbow: cubit- olecranon
  esophagus: esophag- gullet
  eye: ocul- ophthalm- optic
  eyebrow: brow ophrys- supercili-
  eyelash: lash cilia
  eyelid: blephar- palpebr- lid
  face: faci- facies prosop-
  finger: dactyl- digit- phalang- phalanx
  foot: feet pod- ped- pes pedal plantar sole
  forehead: ""
  gallbladder: cholecyst-
  gland: aden-
  groin: inguin-
  gum: gingiv-
  hair: trich- pil-
  hand: chir- cheir- manual palm palmar
  head: cephal- capit-
  heart: cardi- card-
  heel: calcane-
  hip: cox-
  jaw: gnath- mandible mandibul-
  joint: arthr- articul-
  kidney: nephr- ren-
  knee: genu gon- patell-
  larynx: laryng-
  leg: crur-
  limb: extremity extremities mel-
  lip: cheil- labi-
  liver: hepat- hepar-
  lung: pulmon- pneumon- pneum-
  lymph: lymph- lymphat-
  marrow: myel-
  meninges: mening-
  mouth: stom- stomat- oral
  muscle: my- myos- muscul-
  nail: onych- ungu-
  navel: umbilic- omphal-
  neck: cervic- nuchal coll-
  nerve: neur- neural
  nipple: thel-
  nose: rhin- nas-
  nostril: naris nares
  ovary: oophor- ovari-
  palate: palat- uran-
  pancreas: pancreat-
  pelvis: pelv-
  penis: phall- penile
  pericardium: pericardi- pericard-
  peritoneum: periton- peritone-
  pleura: pleur-
  prostate: prostat-
  pupil: pupill- cor-
  rectum: rect-
  retina: retin-
  rib: cost-
  scalp: ""
  shoulder: ""
  sinus: sinus-
  skin: derm- dermat- cutane- cutis
  skull: crani- calvari-
  spine: spin- spondyl- vertebr- rachi-
  spleen: splen-
  stomach: gastr-
  tendon: tendin- tendon- ten-
  testis: testes testicle testicul- orchi- orchid-
  thigh: femor- femur
  throat: pharyng- pharynx
  thumb: pollex pollic-
  thyroid: thyr- thyroid-
  toe: hallux halluces
  tongue: gloss- lingu-
  tonsil: tonsill-
  tooth: teeth dent- odont- dont-
  trachea: trache- windpipe
  ureter: ureter-
  urethra: urethr-
  urine: ur- urin-
  uterus: hyster- uter- metr- womb
  vagina: colp- vagin-
  vein: phleb- ven-
  ventricle: ventricul-
  vessel: angi- vas- vascul-
  wrist: carp-

meanings:
  absent: a- an- absence missing lack loss lost aplasia agenesis
  abnormal: abnormality anomaly anomalous atypical
  after: post-
  around: peri- circum-
  before: pre- ante-
  bleeding: rrhag- rhag- bleed hemorrhage
  blue: cyan-
  break: fracture broken
  breathing: pne- breath breathe respir-
  cell: cyt-
  cleft: schis- bifid split
  curved: campt- clin- bent bowed curvature
  difficult: dys- difficulty trouble impaired impairment problem disturbance disturbed hard
    dysfunction unable inability cannot cant disability
  disease: path- disorder illness
  drooping: pt- ptosis droopy droop
  eating: phag- swallow swallowing
  extra: poly- supernumerary accessory additional
  fast: tachy- rapid quick racing
  fat: lip- adip- steat- fatty
  fear: phob-
  feeling: esthes- sensation
  fever: pyr- pyrex- febr-
  flat: platy- plan- planus flattened flattening
  flow: rrhe- rhe- discharge
  fused: syn- sym- fusion joined
  growth: plas- troph- development developed
  half: hemi-
  hardening: scler-
  hearing: acus- cus- audi- auditory
  high: hyper- increased increase elevated elevation raised excess excessive
  inflammation: itis- inflamed inflammatory
  large: macro- mega- megal- enlarged enlargement big
  long: dolicho- elongated
  low: hypo- pen- oligo- decreased decrease reduced diminished deficiency deficient poor
  memory: mnes-
  movement: kines- kinet- motion moving
  narrow: sten- narrowing narrowed stricture
  night: noct- nyct- nocturnal
  pain: alg- dyn- odyn- ache ache- aching achy painful hurt hurting sore soreness
  paralysis: pleg- palsy paralyzed
  blood pressure: tension- tensiv-
  pus: py- purulent
  red: erythr- erythem- redness
  reflex: reflex-
  removal: ectom- excision resection removed
  short: brachy- shortened shortening
  sleep: somn- sleeping
  slow: brady-
  small: micro- micr- tiny little hypoplas- underdeveloped
  smell: osm- olfact-
  softening: malac-
  speech: phas- lal- speaking
  stone: lith- lithias- calculus calculi
  sugar: glyc- gluc- glucose
  sweat: hidr- sweating
  swelling: edem- swollen
  taste: geus- gustat-
  tone: ton-
  tumor: om- onc- neoplasm
  twisted: tors- tortuous tortuosity
  vision: ops- op- sight visual
  voice: phon-
  vomiting: emes- emet- vomit
  water: hydr- fluid
  weakness: pares- asthen- weak
  white: leuk- leuc-
  wide: ectas- broad widened widening dilated dilation dilatation
  dry: xer- dryness
  clot: thromb-
  calcium: calc-
  potassium: kal-
  sodium: natr-
  oxygen: ox-
  appetite: orex-

# What may follow a word's last root.
endings: >-
  a ae al ar ary e ea eal es ia iac ial ian ias ic ical ile in ion is ism ity ive o on oses osis otic
  ous s tic um us y

# Their roots would mislead: anemia is not a loss of blood.
not compounds: >-
  anemia anemic atrophy atrophic polyp synovial
  symptom syndrome apathy pathology pretense tension

# A phrase with one of a line's words, for a term with another, is an opposite or a sibling.
opposites:
  - high low normal
  - abnormal normal
  - able difficult
  - high small
  - high absent
  - large small normal
  - large low
  - large absent
  - long short
  - tall short
  - wide narrow
  - thick thin
  - deep shallow
  - fast slow
  - gain absent
  - gain low
  - extra absent
  - prominent flat
  - prominent small
  - prominent depressed
  - sparse thick
  - left right bilateral
  - unilateral bilateral
  - upper lower middle
  - up down
  - upward downward
  - anterior posterior lateral medial
  - superior inferior
  - proximal distal
  - inner outer
  - internal external
  - central peripheral
  - before after
  - acute chronic
  - early late
  - premature delayed
  - primary secondary
  - benign malignant
  - congenital acquired
  - partial complete
  - single multiple
  - focal generalized
  - mild moderate severe profound
  - systolic diastolic
  - preserved low
  - stable unstable
  - open closed
  - positive negative
  - male female
  - maternal paternal
  - hot cold
  - wet dry
  - hard soft
  - day night
  - flexion extension
  - abduction adduction
  - varus valgus
  - convex concave
  - inspiratory expiratory
  - motor sensory
  - viral bacterial fungal
  - ischemic hemorrhagic
  - obstructive restrictive
  - mitral aorta tricuspid pulmonic
  - thoracic lumbar sacral

# Words that differ only in these beginnings are opposites, as are a word and itself with one of
# the first line.
negating prefixes: a an anti ab dis non un in im ir mal pseudo pre post
opposite prefixes:
  - hyper hypo hiper hipo iper ipo eu normo
  - micro macro
  - tachy brady taqui bradi
  - over under
  - up down
  - intra extra inter
  - endo exo eso epi peri myo
  - supra sub infra
  - ante retro
  - uni bi tri mono poly oligo
  - hemi para quadri tetra

# A phrase neither begins nor ends with one of these, and they add nothing to its meaning.
links: >-
  a an the of in on at to for from by with into onto around over under my his her their its our your
  both is are was were be been being am has have had having very so too
# No phrase holds one of these. The negation rules read the first line, outside the mention.
breaks: >-
  no not without denies denied deny negative never nor neither none
  and or but if because although though while when where which who whom whose that this these those
  than then as also i he she it we they you me him them us there here will would shall should can
  could may might must do does did after before during since until about any some all each per such
  what how why just again now still
other breaks:
  de: kein keine keinen keiner nicht ohne nie und oder aber sowie dass
  es: no sin ni niega nunca y e o u pero que
  fr: ne pas sans ni aucun aucune jamais et ou mais que qui
  it: non senza nessun nessuna nega e ed o ma che
  nl: geen niet zonder nooit en of maar dat
  pt: não sem nem nega nunca e ou mas que
# Words that may stand before a finding without making it another one.
qualifiers: >-
  left right bilateral mild mildly moderate severe slight slightly small large minimal marked new old
  prior previous stable chronic acute possible probable likely significant extreme bad terrible few
  several scattered diffuse occasional frequent constant persistent recurrent known
# Words of a vocabulary's names that notes leave out.
fillers: >-
  unspecified nos nec other finding findings symptom symptoms sign signs condition morphology present mellitus
  feature features appearance appearing
