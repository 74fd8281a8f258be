# The words around a time expression: what they make of it, and which event it belongs to.

# These are time even where no entity says so.
hints: [lunchtime, biennially, y/o, y.o, yo, yom, yof, yday, per annum, every quarter, each quarter,
  month's end, year's end, workdays, mnths, last pm, prior month, o clock, midmorning, midafternoon,
  every workday, every work day, semiweekly, semi-weekly, semimonthly, semi-monthly, quarter hours]
# Without an entity, these are ordinary words.
ordinary: [may, march, mar, oct, dec, sep, jan, april, june, august, sat, sun, wed, fall, spring]
# A number in front of one of these counts nothing, and so may be a day, an hour or a year.
after-number: [a, an, the, and, or, but, so, to, till, until, through, at, "on", in, of, for, from, by, with,
  before, after, since, when, while, because, as, if, that, which, who, he, she, they, we, i, it, you,
  there, his, her, my, is, was, are, were, will, would, should, has, had, have, this, last, next, then,
  please, due, sharp, works, about, around, than, up, over, within, every, each, either, only, just,
  another, approximately, nearly, almost, least, between]
dose: [mg, mcg, g, gm, meq, ml, cc, unit, units, tablet, tablets, tab, tabs, capsule, capsules, puff,
  puffs, drop, drops, pack, packs, po]
complaint: [complaint, complaints, complains, complaining, presents, presenting, reports, illness, cc, hpi]
dated: [scan, ct, mri, echo, echocardiogram, ekg, ecg, ray, film, films, study, labs, results, result, report,
  record, records, note, biopsy, culture, cultures, ultrasound, level, is, was]
before-hour: [from, to, till, until, since, by, before, after, at, around, about, between,
  available, unavailable, free, busy, open, closed, away, meet, be out, be in, be off]
# In a clause with one of these, "at 65" and "at 14 months" are ages.
life: [died, deceased, passed, diagnosed, menopause, menarche, puberty, walked, walking, talked, talking, crawled, weaned,
  mother, father, brother, sister, aunt, uncle, grandmother, grandfather, cousin, child, retired]
comparison: [from, compared, than, versus, vs, against, with]

tense:
  future: [will, shall, "'ll", scheduled, rescheduled, planned, booked, expected, slated, postponed]
  # These speak of the future only where they come before the time.
  leading: [plan, plans, due, expects, going to, to be, might, may be, return, returns, rtc, follow up, f/u, recheck,
    should, must, would, payable, effective, expire, expires, next, upcoming, come back, continue,
    follow-up, followup, intends, set for, set to, maturing, edd, extended, deadline, appointment,
    of record, next visit, next appointment, is to, are to, scheduled to, expected to, planning to]
  intended: [asked to, told to, advised to, instructed to, agreed to, ordered to, wants to, want to,
    needs to, need to, hopes to, was to, were to, has set, to begin, to start, to return, to come,
    to meet, to respond, to call, to see, to take, to hear, to succeed, to close, to redeem, to buy,
    to sell, to remain, to stay, to go, to apply, to use, to continue, to follow,
    to attend, to undergo, to receive, to appear, to testify, invited,
    can you, could you, can we, could we, let's, would like]
  # At the start of a sentence, these give an order.
  order: [repeat, hold, stop, start, take, remove, schedule, restart, resume, call, see, give, check,
    review, avoid, keep, begin, book, arrange, set, find, reserve]
  none: [due to, next to, next of kin, next door]
  past: [was, were, had, did, said, told, began, underwent, fell, came, went, took, gave, saw, felt,
    became, got, made, found, rose, broke, woke, awoke, lost, met, ran, sent, spoke, won, held,
    sold, bought, paid, wrote, struck, shot, led, grew, drank, ate, slept, bled, seen, given, taken,
    done, drawn, born, dob, lmp, s/p, last, onset, read, hit]
  perfect: [has, have, "'ve", has had, have had, has been, have been, has not had, has not been]
  present: [is, are, presents, reports, complains, comes]
# These end in -ed, but are no verbs in the past.
not-past: [need, needed, feed, bleed, speed, proceed, exceed, succeed, heed, breed, weed, hundred, indeed, united, seed]
# After these, a participle takes its tense from the words before it.
auxiliary: [be, being, am, m, re, is, are, has, have, been, get]
# After these, an event is a verb.
before-verb: [to, will, would, shall, should, may, might, can, could, must, not, he, she, they, we, i,
  it, who, is, are, was, were, be, been, has, have, had]
# The date of one of these is also that of its subject: "the fever began on Monday".
happening: [began, begun, started, occurred, happened, developed, appeared, recurred, arose, performed,
  done, placed, given, drawn, obtained, held, scheduled, planned, diagnosed, noted, found, detected,
  discovered, confirmed, identified, removed, repaired, inserted, implanted, completed, stopped,
  discontinued, initiated, resolved, worsened, returned, came, lasted, persisted, present, ongoing,
  continued, treated, taken, repeated, due, requested, resected, excised, drained, sustained]
# What a dated test does to its findings, and a patient on the day of a visit.
showing: [showed, shows, showing, revealed, reveals, revealing, demonstrated, demonstrates,
  demonstrating, confirmed, disclosed, grew, found, noted]
visiting: [admitted, readmitted, hospitalized, hospitalised, presented, presents, returned, seen,
  evaluated, came, arrived, brought, transferred]
# Between commas, these describe the item before them: "diabetes, type 2, since 2005".
qualifier: [type, stage, grade, class, left, right, bilateral, mild, moderate, severe]
# After "and" or a comma, these open another statement.
statement: [he, she, they, we, i, there, patient, has, have, had, is, are, was, were, now]
# These verbs tie no date to what follows them: "has diabetes and a stroke in 2015".
stative: [is, are, was, were, had, left, last, s, onset, sided, included, related, based]
earlier: [history, hx, known, remote, previous, longstanding]
# A date does not reach across these to an event.
clause: [";", but, which, who, whom, whose, that, when, where, while, whereas, because, although,
  though, if, unless, after, before, since, until, then, however, following, prior, so, "--", "—"]
# A date reaches across these to further events: "fever, cough and a rash".
list: [",", and, or, nor, a, an, the, "no", with, /]
# What one of these describes has its own length: "aspirin lifelong and Plavix for a year".
endless: [lifelong, life, lifetime, indefinitely, indefinite, forever, permanently, chronically]
# Two of these that are named together share a date: "a normal MRI and examination on 3 March".
examination: [examination, exam, mri, mra, ct, pet, scan, ultrasound, sonogram, ray, xray, cxr,
  radiograph, imaging, echo, echocardiogram, ecg, ekg, eeg, emg, mammogram, smear, biopsy, egd,
  endoscopy, colonoscopy, angiogram, test, tests, testing, study, studies, labs, cbc, urinalysis,
  culture, cultures, puncture]
# After these, an expression describes the next noun: "the March scan".
determiner: [the, a, an, his, her, their, its, my, your, our]
# After "two days before", these start something new rather than say before what.
not-object: [and, but, with, for, at, in, "on", when, because, due, by, as, from, to, without]
negation: [not, "no", never, "'t", unable]

# Days are counted from these. Words such as "colectomy" are operations by their ending.
origin:
  operation: [surgery, operation, operated, operating room, repair, resection, transplant,
    transplantation, bypass, cabg]
  admission: [admitted, admission, admit, readmitted, hospitalized, hospitalised, hospitalization]
  discharge: [discharge, discharged]
  presentation: [presented, presents, presentation]
  delivery: [delivery, delivered]
  birth: [born, birth, dob]
# The number of the day on which each began, where that is not 0.
first-day: {1: [admission, course, event]}
