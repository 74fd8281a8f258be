# A trigger that is one of these says nothing to the reader of a timeline.
no_event: [left, right, bilateral, history, hx, status, finding, findings, evidence, sign, signs, result,
  results, condition, use, course, review, risk, risks, problem, problems, health, function, appearance,
  level, levels, rate, index, score, diagnosis, diagnoses, assessment, impression, plan, care, management,
  symptom, symptoms, complaint, complaints, stable, alert, unremarkable, uneventful, normal, had, has, have,
  did, done, underwent, undergone, undergo, performed, obtained, received, given, made, showed, shows,
  revealed, reveals, demonstrated, noted, found, seen, felt, reported, reports, stated, states, denied,
  denies, described, known, based, related, associated, including, included, followed, following, using,
  complaining, extending, passing, go, reside, change, changes, used, remained, continued, appeared, sided]
# A line in capitals with one of these is a heading, even without a colon.
heading: [history, medications, allergies, examination, exam, diagnoses, diagnosis, assessment, plan,
  procedure, procedures, findings, impression, systems, complaint, course, data, laboratory, labs, signs]
# A phrase does not reach across these.
outside: [a, an, the, this, that, these, those, his, her, their, its, my, our, some, any, no, not, never,
  and, or, but, nor, as, if, then, than, so, of, in, on, at, to, for, from, by, with, without, into, over,
  under, since, until, after, before, during, about, around, between, through, per, via, versus, vs, post,
  s/p, h/o, w/, status, history, he, she, it, they, we, i, you, him, them, there, who, which, when, where,
  while, because, however, patient, pt, is, are, was, were, be, been, being, has, have, had, having, do,
  does, did, will, would, may, might, can, could, should, must, also, still, again, now, currently, today,
  recently, previously, denies, reports, states, shows, reveals, presents, complains, takes, uses, needs,
  includes, including, include, showing, revealing, following, using, requiring, develops, develop,
  continue, start, stop, take, rule, out, due, secondary, prior, likely, possible, probable, negative,
  positive, significant, other, further, mg, po, prn, x, just, very, describes, feeling, completely, initially,
  only, such, both, last, next, every, up, off]
verbs: [underwent, fell, began, took, gave, given, saw, seen, felt, came, went, became, found, got, made,
  broke, woke, awoke, lost, ran, bled, done, drawn, taken, known, quit, brought, said, told]
# After these, a word in -ed describes the noun: "an elevated troponin".
before_adjective: [a, an, the, of, with, for, his, her, no]
after_verb: [to, from, at, in, into]
determiner: [a, an, the, his, her, their]
course: [fall, falls, accident, birth, labor, labour, admitted, readmitted, hospitalized, hospitalised, presented, discharged, transferred, intubated,
  extubated, transfused, resuscitated, operated, delivered, miscarried, vaccinated, dialyzed, died, expired,
  fell, collapsed, fainted, arrested, bled, vomited, injured, fractured, broke, relapsed, recovered, quit,
  started, restarted, stopped, discontinued, prescribed, removed, placed, inserted, implanted, excised]
