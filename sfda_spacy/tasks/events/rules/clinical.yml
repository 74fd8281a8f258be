# What counts as an event in clinical text, whether or not it is negated. Each entry is one word,
# the last of its noun phrase: "pain" finds "chest pain". Plurals need no entry.

findings: [
  abnormality, abortion, abscess, ache, acne, adhesion, afebrile, afib, agitation, ailment, aki,
  alert, allergy, alopecia, amnesia, ams, anaphylaxis, aneurysm, angina, anomaly, anorexia, anxiety,
  apnea, apnoea, apyretic, apyrexial, ards, arrest, arrhythmia, ascites, asthenia, asthma,
  asymmetry, asymptomatic, ataxia, atelectasis, atresia, bleed, bleeding, blindness, blister,
  bloated, bloating, blockage, bph, brbpr, bruise, bruising, bruit, burn, cachexia, cad,
  calcification, calculi, calculus, cancer, cataract, chf, chill, ckd, claudication, clot, clubbing,
  colic, collapse, coma, comatose, comorbidity, complaint, complication, compression, concussion,
  confusion, congestion, conscious, consciousness, consolidation, constipated, constipation,
  contraction, contracture, contusion, convulsion, copd, cough, covid-19, cp, crackles, cramp,
  crepitation, cva, cyst, deafness, death, decompensation, defect, deficiency, deficit, deformity,
  degeneration, dehiscence, dehydration, delirium, dementia, depression, deterioration, deviation,
  diabetes, diabetic, dilatation, dilation, disability, discharge, discoloration, discomfort,
  disease, dislocation, disorder, disorientation, displacement, dissection, distension, distention,
  distress, disturbance, diverticulum, dizziness, dizzy, dka, dm, dm2, drowsiness, drowsy, dvt,
  dysfunction, dysphonia, eczema, edema, edematous, effusion, emboli, embolism, embolus, emesis,
  emphysema, empyema, enlargement, epilepsy, epistaxis, erosion, eruption, erythema, esrd,
  exacerbation, exudate, failure, fatigue, febrile, fever, fibrillation, fibroid, fistula, flu,
  flutter, fracture, gallop, gallstone, gangrene, gerd, gib, goiter, goitre, gout, granulation,
  guarding, hallucination, headache, heartburn, hepatitis, hernia, herniation, hiv, hives, hld,
  hoarseness, htn, hydrocephalus, hypertension, hypertensive, hypotension, hypotensive, hypoxia,
  icterus, ideation, ileus, illness, impairment, incontinence, induration, infarct, infarction,
  infection, infertility, infiltrate, infiltration, inflammation, influenza, injury, insomnia,
  instability, insufficiency, intolerance, intoxication, intussusception, invasion, involvement,
  irritability, irritation, itch, itching, jaundice, jvd, laceration, leak, leakage, lesion,
  lethargic, lethargy, loc, lump, lupus, macule, malaise, malaria, malformation, malignancy,
  malnutrition, mass, melena, metastases, metastasis, mi, migraine, miscarriage, mrsa, murmur,
  mutation, narrowing, nausea, nauseous, neoplasm, nodule, nstemi, numbness, nystagmus, obese,
  obesity, obstruction, occlusion, oedema, oedematous, opacity, osa, overdose, pain, pallor,
  palpitation, palsy, papule, paralysis, pe, perforation, petechiae, phlegm, photophobia, plaque,
  pna, pneumonia, poisoning, polyp, pregnancy, prolapse, proliferation, pruritus, purpura, pus,
  pustule, pvd, pyrexia, rale, rash, recurrence, redness, reflux, regurgitation, relapse, remission,
  retardation, retention, retraction, rhonchi, rigidity, rigor, rupture, scar, seizure, sepsis,
  sequela, sequelae, shock, shortness, sob, spasm, sprain, sputum, squint, stable, stemi, stiffness,
  stone, stricture, stridor, stroke, svt, sweat, sweating, swelling, symptom, syncope, syndrome,
  syphilis, t1dm, t2dm, tachycardic, tamponade, tear, tender, tenderness, thickening, thrombus, tia,
  tingling, tinnitus, torsion, toxicity, trauma, tremor, tuberculosis, tumefaction, tumor, tumour,
  ulcer, ulceration, unconscious, uneventful, unremarkable, uri, urticaria, uti, vertigo, volvulus,
  vomit, vomiting, weakness, wheeze, wheezing, wound,
]

procedures: [
  ablation, admission, amputation, anaesthesia, analgesia, anastomosis, anesthesia, anticoagulation,
  aspiration, bypass, cabg, care, catheterisation, catheterization, closure, consultation, cpr,
  curettage, debridement, decompression, delivery, dialysis, diet, drainage, dressing, egd,
  embolisation, embolization, enucleation, ercp, evacuation, excision, exploration, extraction,
  extubation, fixation, follow-up, graft, grafting, haemodialysis, hemodialysis, hospitalisation,
  hospitalization, hydration, immobilization, implantation, incision, induction, infusion,
  injection, insertion, intervention, intubation, irradiation, irrigation, lavage, ligation,
  management, monitoring, operation, orif, packing, pci, placement, procedure, prophylaxis,
  puncture, reconstruction, referral, regimen, rehabilitation, removal, repair, replacement,
  resection, resuscitation, revascularization, sedation, stenting, supplementation, surgery, suture,
  therapy, tka, transfusion, transplant, transplantation, treatment, turp, vaccination, ventilation,
]

tests: [
  abg, analyses, analysis, assay, assessment, auscultation, autopsy, biochemistry, biopsy, bmp, cbc,
  check-up, cmp, ct, ct-scan, cta, culture, cxr, cytology, diagnosis, doppler, ecg, eeg, ekg,
  electrophoresis, emg, evaluation, exam, examination, histology, histopathology, imaging,
  immunohistochemistry, immunostaining, inspection, investigation, karyotype, kub, lft, lp,
  microbiology, mri, palpation, pathology, pcr, percussion, radiograph, scan, scanner, screening,
  sequencing, serology, smear, staging, stain, staining, swab, test, testing, tte, ua, ultrasound,
  urinalysis, work-up, workup, x-ray,
]

measurements: [
  acuity, albumin, alt, antibody, antigen, ast, bilirubin, bmi, bp, bun, calcium, chloride,
  cholesterol, clearance, concentration, count, creatinine, crp, d-dimer, electrolyte, eosinophil,
  esr, ferritin, fibrinogen, fraction, glucose, haematocrit, haemoglobin, hb, hba1c, hct, height,
  hematocrit, hemoglobin, hgb, index, inr, lactate, ldh, leucocyte, leukocyte, level, lymphocyte,
  magnesium, marker, neutrophil, output, parameter, ph, phosphate, platelet, potassium, pressure,
  procalcitonin, protein, pulse, rate, ratio, reflex, rr, saturation, score, sodium, spo2, temp,
  temperature, titer, titre, triglyceride, troponin, tsh, urea, volume, wbc, weight,
]

drugs: [
  abx, acetaminophen, adrenaline, analgesic, antibiotic, anticoagulant, aspirin, cisplatin,
  corticosteroid, cyclophosphamide, diuretic, drug, epinephrine, ethambutol, furosemide, heparin,
  immunoglobulin, insulin, isoniazid, medication, metformin, methotrexate, morphine, nsaid,
  paracetamol, ppi, pyrazinamide, rifampicin, saline, steroid, warfarin,
]

# Everyday words that name an event in clinical text. They do not make a text count as clinical.
general: [
  accident, activity, appearance, appetite, birth, change, condition, consent, consumption, control,
  course, decrease, development, difficulty, elevation, enhancement, episode, evidence, evolution,
  exposure, extension, fall, feature, finding, function, gain, growth, healing, health, history,
  improvement, inability, increase, intake, labor, labour, limitation, loss, mobility, movement,
  outcome, problem, progression, reaction, recovery, reduction, regression, resolution, response,
  result, review, risk, sensation, sign, smoking, sound, status, study, support, survival, uptake,
  use, vision, visit,
]

# Words that are no events, but make a text count as clinical.
care: [denies, inpatient, mg, outpatient, patient, pmh, po, prn, pt, vitals]

endings: [
  aemia, algia, asthenia, azepam, azole, cardia, cele, centesis, cillin, cycline, dipine, dynia,
  ectasia, ectasis, ectomies, ectomy, emesis, emia, esthesia, floxacin, gram, graphy, iasis, itis,
  kinesia, lysis, mab, malacia, megaly, metry, micin, mycin, ographies, olol, olone, oma, omata,
  opathies, opia, opsy, oscopies, oses, osis, ostomy, otomies, otomy, paresis, pathy, penia, pexy,
  phagia, phasia, philia, plasia, plasty, platin, plegia, pnea, pnoea, pril, ptysis, rrhage,
  rrhagia, rrhaphy, rrhea, rrhoea, rubicin, sartan, scopy, sone, statin, taxel, therapies, therapy,
  thorax, tinib, tonia, trophy, tropia, uria,
]

# Words with such an ending that are no clinical events.
lookalikes: [
  academia, antipathy, apathy, april, aroma, autobiography, bibliography, biography, bohemia,
  chooses, choses, closes, composes, diagram, diploma, discloses, doses, empathy, ethiopia, exposes,
  geography, geometry, imposes, instagram, kilogram, loses, manchuria, microgram, milligram, noses,
  nostalgia, oklahoma, opposes, photography, poses, program, proposes, purposes, roses, stroma,
  supposes, symmetry, sympathy, telegram, topography, utopia,
]

# Verbs that only carry the event beside them: "a biopsy was performed".
carriers: [
  achieved, associated, based, became, become, carried, caused, compared, conducted, consisted, did,
  done, followed, following, given, had, has, have, include, included, including, located, made,
  measuring, obtained, performed, received, related, remained, resulted, undergo, undergone,
  undertaken, underwent, using,
]
