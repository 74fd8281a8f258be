# Dates in digits, cut into their parts, and the scores that look like them.
version: 1
order: 20
words:
  # What a pair such as 7/10 measures.
  score: [pain, score, scores, scored, scale, rated, rates, rating, grade, graded, strength, power,
    motor, murmur, reflexes, pulses, acuity, vision, va, gcs, mmse, moca, apgar, apgars, nihss, vas,
    bp, pressure, pressures, ratio, severity, intensity, recall, recalled, recalls, gleason,
    headache, discomfort, nausea, fatigue, anxiety, grip, dtrs, sensation, od, os, ou, nodes, cores,
    bottles, cultures, criteria, bipap, cpap, phq, gad, mrc, hearing, edema, braden, epworth, slums,
    ciwa, cows, morse, bishop, biophysical, bpp, psv, peep, harsh, blowing]
  # Things that come in numbered pairs, as in HPV 6/11.
  paired: [type, types, genotype, genotypes, hpv, hsv, hiv, ck, cytokeratin, cn, nerves, teeth, ribs,
    segment, segments, levels, stations, grades, stages, phase, ps, answered, got, only]
  scored: [pain, strength, power, murmur, systolic, diastolic, holosystolic, sem, ejection, vision,
    severity, intensity, bilaterally, throughout, nodes, lymph, cores, bottles, sets,
    blood cultures, criteria, objects, words, items, patients, cases, pulses, reflexes, scale,
    in severity, in intensity, at rest, at worst, at best, in all, in both, on the left,
    on the right, questions, trials, attempts, doses, times, subjects, children, samples, biopsies,
    points, on the pain, on a, chest pain, abdominal pain, back pain, headache, positive, correct,
    correctly, responded, volunteers, participants, women, men, infants, eyes, lesions, tumors,
    specimens, isolates, at the apex, at the base, in long, in wide, in deep]
  changed: [rose, risen, fell, fallen, dropped, increased, decreased, elevated, raised, reduced,
    lowered, titrated, improved, worsened, peaked, climbed, up, down, trended]
  # What is given a date.
  event: [surgery, operation, procedure, biopsy, resection, ct, mri, pet, echo, ekg, ecg, cxr,
    x-ray, xray, scan, ultrasound, mammogram, colonoscopy, egd, labs, chemo, chemotherapy,
    radiation, infusion, injection, dialysis, transfusion, vaccine, admission, admit, discharge,
    clinic, follow up, follow-up, followup, return, returns, recheck, see, saw, appointment, visit,
    onset, cycle, last dose, start, stop, began, arrived, presented, transferred, intubated,
    extubated, come back, removed, hospital, hospitalized, note, culture, consult, checked, check,
    recorded, measured, taken, given, repeat, repeated, birthday, delivery, bm, period, menses,
    cath, home, out, off work, rechecked, again, end, ends, finish, resume, restart, the or]
  # Medicines with two strengths, as in 10/20.
  combination: [vytorin, percocet, norco, vicodin, lortab, advair, symbicort, sinemet, lotrel,
    hyzaar, hctz, caduet, janumet, entresto, loestrin, junel, suboxone, levodopa, simvastatin,
    benazepril, valsartan, naloxone, apap, insulin, novolin, humulin, novolog]

rules:
  - name: date
    match: "<full-date>"
    sure: yes
  - name: date
    match: "<short-year-date>|<month-year>|<year-month>"
    not_after: ["apgar|apgars|gcs|ratio|titer|titre|dilution scores? <link>?", "a|b|c|l|s|t +"]
    sure: yes
  - name: date
    match: "<broken-date>"
    sure: yes
  - name: date
    match: "<dotted-date>"
    after: "<date-lead> :?"
  - name: packed-date
    match: "<packed-date>"
    not_after: "<word> + _?"
    sure: yes
  - name: packed-date
    match: "<packed-date>"
    after: "_"
    not_before: "+ _ + <number>"
  - name: shifted-date
    match: "<dashed-day>|<month-day>|<shifted-month>|<far-year>"
    after: "[**"
    before: "**]"
    sure: yes

  - name: month-year
    match: "<month-short-year>"
    after: "<word-ed>|<event>|repair|s/p in"
    not_after: "found|detected|observed|noted|seen|occurred|identified|reported|achieved in"
    before: "$"
    sure: yes

  - name: share
    match: "<share>"
    before: "ago|history|hx"
    sure: yes
  - name: share
    match: "<share>"
    after: "x|×"
  - name: share
    match: "<weeks-share>"
    not_after: "<lab>|<score> ..."

  # A slashed pair is a date after a word that leads into one, and a score near what it measures.
  - name: course-day
    match: "<month-day>"
    after: "day|cycle|dose|fraction|session|visit #|number"
    label: not-time
  - name: course-day
    match: "<month-day>"
    after: "day|cycle|fraction"
    not_after: "next|following|same|that|the|last|first <word>"
    label: not-time
  - name: month-day
    match: "<month-day>"
    after: ["on|since|until|till|dated|date|dob|lmp|due|<weekday>|mon|tue|wed|thu|fri :|,|(?", "as of"]
    not_after: "bipap|cpap|psv on"
    not_before: "strength|nodes|cores|bottles|sets|<unit>|<units>|occasions|trials|attempts"
    sure: yes
  - name: duration-fraction
    match: "<fraction>"
    before: "of? a|an? -? <unit>|<units>"
    label: Number
    sure: yes
  - name: score
    match: "<month-day>"
    before: ["<scored>", "<word> lymph? nodes|cores|pain|murmur|bottles", "po|mg|<dosing>|daily"]
    not_after: "<date-lead>|<event>"
    label: not-time
  - name: score
    match: "<month-day>"
    before: "<scored>|ache|<word> <word>? nodes|cores|pain|murmur|bottles|ache"
    after: "in|of|a|an|with"
    label: not-time
  - name: month-day
    match: "<padded-year>"
    after: "in"
  - name: score
    match: "<month-day>"
    after: ["<paired>", "<lab> /|and|& <lab> <link>?", "found|positive|present|detected|observed in"]
    not_before: "<unit>|<units>"
    label: not-time
  - name: score
    match: "<fraction>"
    after: "cultures"
    label: not-time
  - name: month-day
    match: "<month-day>"
    after: ["cultures from|of|(?", "appointment|appt|visit is"]
    not_after: "at|this|since|after <word>? visit is"
  - name: month-day
    match: "<month-day>"
    before: ": <number>"
    not_after: "<word> +"
  - name: score
    match: "<month-day>"
    after: ["<score>|<combination> <changed>? <link>? <link>?", "<score> ... <changed> from|by"]
    label: not-time
  - name: score
    match: "<number> / 10"
    after: "<score> ... from"
    before: "to <number> / 10"
    label: not-time
  - name: score
    match: "<number> / 10"
    after: ["<changed> from|to", "<not-time> to"]
    label: not-time
  - name: score
    match: "<month-day>"
    after: ["<small-number>|<teen> <word>? <word>? <word>? (", "% (|,"]
    label: not-time
  - name: month-day
    match: "<month-day>"
    after:
      - "<date-lead>|<event> her|him|them? is|was|for|from|in|:|(?"
      - "<event>|f/u with <title>? <word>"
    not_after: ["<score> ... was|is|again", "<score> from|by", "<score> before|after|since <event>"]
    not_before: "of|<scored>"
    sure: yes
  - name: score
    match: "<month-day>"
    after: "<score> ..."
    not_after: "<word> (|in"
    label: not-time
  - name: month-day
    match: "<month-day>"
    after: "was|were|be|been|is|last <word-ed>"
    not_after: "oriented|dilated|effaced|mixed|diluted|reduced|divided|filled|finished|rated"
    not_before: "of"
  - name: month-day
    match: "<month-day>"
    after: "<Day-Of-Month> <dash>|to|and|through|or|, again?"
    sure: yes
  - name: month-day
    match: "<month-day>"
    before: ["at|@ <clock>|<military-clock>", "at? <hour>|<clock> <am-pm>", "<dash> <month-day>"]
  - name: month-day
    match: "<month-day>"
    after: "^"
    before: ":|<dash>"
  - name: month-day
    match: "<padded-day>"
    not_after: "<word> +"
  - name: month-day
    match: "<dashed-day>"
    after: "on|dated|date|since :?"
    before: "$"
