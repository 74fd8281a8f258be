# English word families. Any ending in a line can stand for any other, and "-" is no ending.
# The number is the fewest letters that must come before the ending.
plurals:
  2: [ss sses, sh shes, ch ches, x xes, "- s"]
  3: [s ses, z zes, o oes, y ies, is es, itis itides, us i, um a, a ae, ix ices, ex ices, ax aces,
      oma omata, nx nges, lion lia, f ves, men mina, mur mora]
listed_plurals: [foot feet, tooth teeth, naris nares, ovum ova, child children, woman women, man men]

# These say the same thing, so they hold for a term of one word too.
forms:
  3: [osis otic osed oses, itis itic, esis etic, psis ptic, psy ptic psies, lysis lytic lyzed, asis atic,
      etes etic etics, ma mas matic matics matous, ism istic, e es ed ing, "- s ed ing", sion sions sive,
      sion sions sed, sion sions ded ding des, version verted, tion tions ted ting,
      ication ications ied, y iness, ing y iness, b bs bbed bbing, d ds dded dding, g gs gged gging,
      m ms mmed mming, p ps pped pping, r rs rred rring, t ts tted tting]
  4: [ia ias ic ics iac, ea eic eal eous eated, "- ness", "- s ful ish ous", ity ities e, ility le led,
      ence ency ent, ance ancy ancies ant, ium ious, ea eas eal, ope opal, ysm ysms ysmal, age ages agic]
  5: [y ies ic ics ied, ism isms ic, ity ities - ed, ation ations ated ed, "- s ation ations ated",
      a as ation ations ated, ment ments ed,
      tion tions t ts, tion tions te tes, yte ytes ytic ytosis, ytosis ytic]
  7: [us al ic]
  9: ["- ism"]
listed_forms: [fever fevers febrile feverish, anxiety anxious, dementia demented, bleeding bleed bleeds bled,
  swelling swellings swollen swelled, inflammation inflamed, smoker smokers smoking smokes smoked smoke,
  fall falls fell fallen, gout gouty, sepsis septic, angina anginal, coma comatose, mania manic, jaundice jaundiced,
  dilation dilatation dilated, distension distention distended, opacity opacities opacification,
  pruritus pruritic, icterus icteric, vertigo vertiginous, thrombosis thromboses thrombosed,
  embolism embolus emboli, spasm spasms spasming, tremor tremors tremulous,
  tendonitis tendinitis, disc discs disk disks, fontanel fontanels fontanelle fontanelles, gray grey]

# These only name the same part or quality. The other words of a longer term must make the sense sure.
related:
  3: [e es al ial ar, um a al ar ic, us i al ar ic, a ae as al ar ic ary, is es ic al ar, y ies ial ian,
      nx ngeal, ax acic, ex ical, ix ical, le les ular, ule ules ular, ure ures ed ing]
  4: ["- s al ic ial eal ar ary ous", "- s y", "- ly", ic ically, "- ened ening ness", us eal, as atic,
      tion tive ted, e ing ion, ia ial, y ic ical, ary ory ation]
listed_related: [abdomen abdominal, femur femoral, muscle muscles muscular, nose nasal, mouth oral,
  kidney kidneys renal, liver hepatic, lung lungs pulmonary, heart cardiac, stomach gastric, skin cutaneous,
  eye eyes ocular, tooth teeth dental, tongue lingual, lip lips labial, skull cranial, vein veins venous,
  bone bones bony osseous, chest thorax thoracic, testis testes testicle testicles testicular,
  urine urinary, vision visual, breath breathing, loss lost losing, broken break, tear tears torn,
  frozen freezing, flat flattened flattening, red redness reddened, wide widely widened widening,
  low lower, feel feels feeling felt, unable inability, unstable instability, difficult difficulty,
  suicide suicidal, spleen splenic, brain cerebral, colon colonic, spine spinal, hiatus hiatal]

# Each has a sense of its own, so alone it is no form of another word.
own_sense: >
  hearing dressing burning burned spotting spotted pitting pitted clotting stroking stroked tearing
  discharged discharging labored rigorous radiation radiating radiates radiate fullness tightness
  shortness heaviness thickness dryness hardness softness sharpness fitness wellness weakened coldness
  dependent dependence nervous stressful stressed shocked shocking arrested falling blocking blocked
  massed molar organic metabolic activity active passed passing wounded stoned rashes lighting heading
  headed handed backed backing tire tires tiring operating aided aiding typed typing staged staging
  patient patience present presence consistent consistency frequent frequency urgent urgency emergent
  emergency tender tendered tension tensed tense compression compressed positive positioned warts
  depress depressing depresses pressure pressured pressed pressing moody colony sleepy bloody watery
  chilled chilling flushed flushes flush sweats strained straining pained paining addictive
  aspirate aspirates contraction contracted contract contracts retention retent reflexed
  perfusion infusion fusion fused effusive impression impressive impressed irritation irritating
  irritate irritates confusing stones stoning shingle sting masses piled piling gassed scalded
  hernia hernias extremity extremities extensive cardia evening lining contention hemostasis hemostatic hemothorax
  mobility mobile stability stable acidity acid density dense cavity gravity gravid majority major
# A plural by its look, but another word.
not_plurals: >
  graves gravis magnesia was has his its yes gas as is us pneumoniae aid
  shingle rabie measle mump hive rickets ricket pile news lens caries carry
# These describe a person only where a person is their subject: a fracture can be depressed too.
of_a_person: depressed confused agitated excited
two_letter_words: am an as at be by do go he hi if in is it me my no of oh ok on or pm so to up us we pt
# Common in notes in lower case, although a dictionary has them as words.
lower_case_abbreviations: cad hiv uti copd gerd chf cva tia afib dvt ckd osa adhd ptsd ibs bph cabg ards

listed_numerals: [1 i one, 2 ii two, 3 iii three, 4 iv four, 5 v five, 6 vi six, 7 vii seven, 8 viii eight,
  9 ix nine, 10 x ten, 11 xi eleven, 12 xii twelve, 13 xiii, 1st first, 2nd second, 3rd third, 4th fourth,
  5th fifth, 6th sixth, 7th seventh]
listed_signs: [+ positive pos, "\u2212 negative neg"]

# A word after one of these is that word, with its side or site: dextroscoliosis, bronchopneumonia.
narrowing: dextro levo roto kypho broncho pleuro adeno hemi poly multi uro pan rhino tachy brady thrombo hemo

# Greek compounds and their plain words: any root in any pattern, as in hepatomegaly and enlarged liver.
roots: {aden: gland, arthr: joint, blephar: eyelid, cardi: heart, cephal: head, cheil: lip, cholecyst: gallbladder,
  cyst: bladder, dactyl: finger, dermat: skin, gastr: stomach, gingiv: gum, gloss: tongue, gnath: jaw,
  hepat: liver, hyster: uterus, mast: breast, my: muscle, nephr: kidney, neur: nerve, odont: tooth,
  oophor: ovary, ophthalm: eye, orchi: testicle, oste: bone, ot: ear, phleb: vein, prostat: prostate,
  rhin: nose, splen: spleen, stom: mouth, thyr: thyroid, thyroid: thyroid, tonsill: tonsil, append: appendix}
compounds:
  enlarged _: [_omegaly]
  _ pain: [_algia, _odynia]
  _ removal: [_ectomy]
  small _: [micro_ia, micro_y]
  large _: [macro_ia, macro_y]

# Written as one word, with a hyphen or as two.
first_parts: pre post peri infra supra intra inter extra sub over under anti non hyper hypo micro macro retro up down
last_parts: >
  ache aches bladder lobe lobes lid lids lash lashes brow brows nail nails tip tips bleed bleeds burn
  headed headedness pox stroke beat beats bone ball drum cap line weight stone stones sore sores

# Real words that the dictionary lacks, each a letter or two from another one.
real_words: >
  explantation tensilon hypertropic habitus lingula cornual surgicel portio globus maximus tibialis
  pneumoniae peroneal perineural aphagia myosis anuresis trachelitis myoma atopic anergia ileal ilial osteal ostial
  osteum vesical humeral humoral mucus malleus malleolus sacculitis choroidal chorial chordal cordal
  thymoma myositis myelosis arthrosis ketotic keratotic dysphagic dysphasic palpation palpitation
  hypotonic hypnotic nephrotic necrotic neurotic lithotomy viscus viscous villus villous callus callous
  pyuria polyuria uremic uricemic melanotic melenic enteral enteric metritis mastitis cystosis
  ureteric uretic enuretic anuric prostatic prosthetic prostration lactose lactase sucrase maltase
  amylose cytosine cysteine cystine thiamine thymine thymidine alanine adenine adenosis adenoses
  proptosis apoptosis hemostasis homeostasis hematosis hemolysis keratoma stomal stromal
