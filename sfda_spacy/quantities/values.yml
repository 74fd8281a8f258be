# The words that tie a value to its name. clause.py says when other words may.

# Names that take a number. Others get one too, but only where it cannot be an age or a count.
measures: [t, temp, temperature, tmax, fever, hr, rr, bp, sbp, dbp, map, pulse, rate, respirations,
  resp, pressure, pressures, sat, sats, saturation, saturations, spo2, sao2, fio2, oximetry, ox, wt,
  weight, ht, height, bmi, gcs, ef, lvef, fraction, hb, hgb, hemoglobin, haemoglobin, hct,
  hematocrit, haematocrit, wbc, wcc, rbc, leukocytes, leucocytes, phosphatase,
  aminotransferase, transaminase, dehydrogenase, kinase, antigen, hormone, cortisol, pth, hcg, afp,
  cea, fibrinogen, procalcitonin, reticulocytes, osmolality, gradient, gap, fev1, fvc, output, glycemia, glycaemia, neutrophils, lymphocytes,
  monocytes, eosinophils, basophils, bands, blasts, anc, plt, plts,
  platelet, platelets, mcv, inr, ptt, aptt, na, sodium, k, potassium, cl, chloride, co2, hco3,
  bicarbonate, bicarb, bun, urea, cr, creatinine, egfr, gfr, clearance, glucose, sugar, sugars,
  calcium, mg, magnesium, phosphate, phosphorus, albumin, protein, bilirubin, ast, alt, alp, ggt,
  ldh, ck, cpk, lipase, amylase, crp, esr, ferritin, lactate, troponin, bnp, psa, tsh, hba1c, a1c,
  cholesterol, ldl, hdl, triglycerides, ph, pco2, po2, paco2, pao2, qtc, cd4, dimer, level, levels,
  count, counts, score, scores, index, ratio, value, values, concentration, titer, titre, load,
  apgar, apgars, gleason, ecog, mmse, moca, nihss]
# After one of these, a Roman numeral is a grade.
graded: [class, grade, stage, nyha, asa, ccs, killip, figo, mallampati, rads, birads, classification]
# With one of these, 7/10 is a score and no date.
scored: [pain, ache, headache, discomfort, nausea, score, scale, rated, rates, severity, intensity,
  strength, power, weakness, murmur, reflexes, pulses, edema, oedema, grade, gcs, mmse, moca, apgar,
  vas, nrs, glasgow, measured]
# A whole number straight after one of these is part of the name.
numbered: [covid, ki, antigen, il, hiv, hsv, hpv, cov, icd, phq, gad, sf, chem, trisomy, her, type, b,
  factor, diabetes, mellitus, dm]
signed: [score, scores, excess, be, balance, deficit, axis, strain, gls, z, sd, rass, station]
scales: [scale, score, gcs, mmse, moca, nihss, vas, nrs, phq, questionnaire, inventory]
# A bare number in front of one of these counts them.
cells: [leukocytes, leucocytes, wbc, wbcs, rbc, rbcs, cells, erythrocytes, platelets, neutrophils,
  lymphocytes, eosinophils, mitoses]
# With one of these, a length of time is the value.
timed: [time, age, aged, duration, interval, gestation, latency, refill]
volumes: [oxygen, o2, fvc, fev1, tlc, volume, capacity, output, intake, loss, saline, fluid, fluids,
  balance, ascites, effusion]

# Between a name and its value.
nouns: [level, levels, count, counts, value, values, result, results, reading, readings, score,
  scores, concentration, concentrations, measurement, titer, titre, titers, titres, index, rate,
  interval, determination, content, analysis,
  size, diameter, length, thickness, dimensions, volume, dose, dimension, axis,
  density, area, circumference, amount,
  dosage, test, activity, percentage,
  total, scale, status, nadir, peak, max, maximum, minimum, trough, severity, intensity, serum,
  plasma, assay, proliferation, labeling, labelling, nitrogen, excretion, hs, suv, suvmax, class, grade, stage, functional, performance, time]
verbs: [is, was, are, were, be, been, being, equals, equal, equaled, equalled, measures, measured,
  measuring, measure, weighs, weighed, weighing, sized, estimated, calculated, recorded, reported,
  noted, found, documented, showed, shows, showing, revealed, reveals, came, returned, resulted,
  remains, remained, stays, stayed, reach, reached, reaching, reaches, peaked, peaking, spiked, spiking,
  ranged, ranges, ranging, varied, varying, runs, running, ran, averaged, averaging, rated, rates,
  scored, graded, went, gone, crept, grew, grown, shrank, shrunk, rose, risen, rising, rises, fell, fallen, falling, falls, dropped,
  dropping, increased, increasing, decreased, decreasing, declined, declining, improved, improving,
  worsened, climbed, jumped, dipped, trended, trending, downtrended, uptrended, normalized,
  normalised, stabilized, stabilised, recovered, changed, checked, rechecked, repeated, drawn, done,
  obtained, taken, performed, assessed, evaluated, quantified, determined, detected, demonstrated,
  indicated, became, appears, appeared, read, reads, gave, gives, yielded, come, comes, sits, sat,
  stood, stands, hit, got, hovered, hovering, hovers, fluctuated, fluctuating, oscillated, doubled,
  tripled, plateaued, persisted, persists, persisting, remaining, maintained, proved, turned, totaled,
  totalled, totaling, amounted, counted, registered, confirmed, objectified, observed, seen,
  increases, decreases, drops, peaks, accounted, accounting, represented, representing, comprised,
  comprising, constituted, made]
qualifiers: [high, higher, low, lower, elevated, raised, reduced, depressed, diminished, preserved,
  normal, abnormal, stable, unchanged, steady, borderline, critical, positive, negative, prolonged,
  therapeutic, subtherapeutic, supratherapeutic, suppressed, controlled, good, better, worse, mild,
  moderate, severe, regular, irregular, up, down, wnl, limits, minimal,
  detectable, undetectable, elevation, increase, rise, drop, fall,
  decrease, limited, restricted, weak, strong, rapid, fast, slow, thready, bounding, poor, adequate,
  acceptable, satisfactory, excellent, correct, marked, significant, slight, large, small, massive,
  equivocal, labile, constant, flat, fine]
after_comma: [which, measuring, stage, grade, class, total, serum, plasma, fasting, normal]
# Between a drug and its dose.
forms: [succinate, tartrate, hydrochloride, hcl, sulfate, sulphate, besylate, maleate, er, xr, xl, sr,
  cr, ec, iv, po, im, sc, tablet, tablets, tab, capsule, injection, infusion, patch]
small_words: [further, most, more, even, almost, nearly, thereafter, soon, rather, far, much, first,
  once, always, ever, twice, overall, therefore, thus, could, out, both, each, has, had, have, a, an, the, as, only, just, still, again, also, now, then, very, quite,
  little, bit, somewhat, well, back, within, which, that, s, "'", today, yesterday, tonight,
  overnight, this, last, morning, evening, afternoon, night, am, pm, ago, earlier, later, fasting,
  random, repeat, supine, sitting, standing, lying, resting, oral, rectal, axillary, systolic,
  diastolic, baseline, here]
# These open a phrase that runs up to the verb: "the EF by Simpson's method was 35%".
prepositions: ["on", in, at, by, from, of, during, after, before, upon, prior, following, via, per,
  using, under, "off", post, pre]
relative: [ago, earlier, later, prior, after, before, post]
occasions: [postop, preop, postoperative, preoperative, postprocedure,
  admission, arrival, presentation, discharge, exam, examination, echo, echocardiogram,
  tte, triage, rest, recheck, diagnosis, birth, air, ra]
# These place a thing, and open a phrase too.
places: [to, into, within, inside, near, across, through, above, below, over, around, between, for,
  involving, occupying, located, situated, arising]
# What a number can say of a thing: "with a maximal diameter of".
aspects: [level, levels, value, values, result, reading, score, concentration, count, titer, titre,
  size, diameter, dimension, dimensions, length, thickness, axis, volume, peak, nadir, maximum, rate,
  scale]
sizes: [size, sized, diameter, dimension, dimensions, length, thickness, axis, measure, measures,
  measured, measuring, grew, grown, shrank, shrunk, enlarged, dilated]
name_endings: [ic, c, a1c, cell, cells, rna, dna, pcr, antibody, antibodies, igg, igm, hormone]
# With these the clause turns to something else.
turns: [but, while, whereas, although, though, however, because, so, when, who, whom, whose, where,
  or, nor, than, he, she, they, we, i, you, it, there, his, her, their, will, would, can, may,
  might, due, despite, given, give, received, receiving, treated, started, requiring, required,
  prompting, causing, caused, associated, accompanied, including, plus, versus, vs, loss, gain,
  lost, gained, except, bearing]

# Before a name, these make its number a target or a condition.
targets: [goal, goals, target, targets, targeting, aim, aiming, keep, keeping, maintain, titrate,
  achieve, desired, reference, threshold, cutoff]
conditions: [if, unless, until, whenever, should]
# These do so for a bound or a range.
orders: [when, once, hold, call, notify, page, transfuse, prn, defined, criteria, avoid, ensure, any]
# "The risk of stroke is 5%" is no value of the stroke.
chances: [risk, chance, probability, likelihood, incidence, prevalence, mortality, odds, onset,
  episode, episodes]
references: [ref, reference, nr, nv, rr, range, norm, goal, target]

# After a number.
# "4 cm in its greatest diameter"
of_sides: [its, the, their, largest, greatest, longest, widest, maximum, maximal, max, long, major,
  transverse, anteroposterior, axial, craniocaudal, total]
counted_units: [units, unit, points, degrees, degree, cells, copies, breaths, beats, mets, sd, log,
  "°", mitoses, diopters, db, hu, hounsfield, cpm, cycles, ds, elements]
counted: [times, episodes, episode, x, am, pm, o, nights, occasions, views, tablet, tablets, tab,
  tabs, capsule, capsules, puff, puffs, drops, doses, patients]
after_dose: [po, p, iv, im, sc, sq, subq, sl, pr, oral, tablet, tablets, tab, tabs, capsule, capsules,
  q, qd, qam, qpm, qhs, bid, b, tid, qid, prn, once, twice, three, four, one, two, bolus, infusion,
  injection, intravenous, subcutaneous, patch, dose, er, xr, xl, sr, take, x]
distances: [from, above, below, distal, proximal, superior, inferior, lateral, medial, away, beyond]
