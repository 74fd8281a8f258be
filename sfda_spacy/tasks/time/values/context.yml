# The words around a time expression: what they make of it, and which event it belongs to.
function:
  at: [at, "on", in, during, "@", as of, dated, sometime in, on or about]
  for: [for, x, "×", over, lasting, lasted, for a total of, for another, for a period of]
  throughout: [throughout, all of, all through]
  within: [within]
  since: [since, ever since]
  from: [from, starting, starting on, starting in, starting from, beginning on, beginning in]
  until: [until, till, through, thru, up until, up to]
  by: [by, no later than, on or before]
  before: [before, prior to, ahead of]
  after: [after]
  between: [between]
# After a length, these say that it runs up to the present.
history: [history, hx, h/o]
range: [to, through, thru, until, till, "-", "–", "—", "--"]
# What may join the phrases of one expression, as in "at 9 on Monday, 4 March".
glue: [",", of, ", at", at, "on", ", on", in, "-", /, "@", t, "'s", "'", .]

tense:
  future: [will, shall, "'ll", scheduled, rescheduled, planned, booked, expected, slated, postponed]
  # These speak of the future only where they come before the time.
  leading: [plan, plans, due, expects, going to, to be, return, returns, rtc, follow up, f/u, recheck,
    should, must, would, payable, effective, expire, expires, next, upcoming, come back, continue,
    follow-up, followup, intends, set for, set to, maturing, edd, extended, deadline, appointment,
    of record]
  none: [due to]
  past: [was, were, had, did, said, told, began, underwent, fell, came, went, took, gave, saw, felt,
    became, got, made, left, found, rose, broke, woke, awoke, lost, met, ran, sent, spoke, won, held,
    sold, bought, paid, wrote, struck, shot, led, grew, drank, ate, slept, bled, seen, given, taken,
    done, drawn, born, dob, lmp, s/p, last, onset, read, hit]
  perfect: [has, have, "'ve", has had, have had, has been, have been, has not had, has not been]
  present: [is, are, presents, reports, complains, comes]
# These end in -ed, but are no verbs in the past.
not-past: [need, feed, bleed, speed, proceed, exceed, hundred, indeed, united, seed]
# After these, a participle takes its tense from the words before it.
auxiliary: [be, being, is, are, has, have, been, get]
# After these, an event is a verb.
before-verb: [to, will, would, shall, should, may, might, can, could, must, not, he, she, they, we, i,
  it, who, is, are, was, were, be, been, has, have, had]
# The date of one of these is also that of its subject: "the fever began on Monday".
happening: [began, begun, started, occurred, happened, developed, appeared, recurred, arose, performed,
  done, placed, given, drawn, obtained, held, scheduled, planned]
# A date does not reach across these to an event.
clause: [";", but, which, who, whom, whose, that, when, where, while, whereas, because, although,
  though, if, unless, after, before, since, until, then, however, following, prior, so, "--", "—"]
# A date reaches across these to further events: "fever, cough and a rash".
list: [",", and, or, nor, a, an, the, "no", with, /]
# After these, an expression describes the next noun: "the March scan".
determiner: [the, a, an, his, her, their, its, my, your, our]
takes-object: [before, prior to, ahead of, preceding, after, following, post, s/p, status post]
# After "two days before", these start something new rather than say before what.
not-object: [and, but, with, for, at, in, "on", when, because, due, by, as, from, to, without]
negation: [not, "no", never, "'t", unable]

# Days are counted from these. An entry that starts with a hyphen is the ending of a word.
origin:
  operation: [surgery, operation, operated, operating room, repair, resection, transplant,
    transplantation, bypass, cabg, -ectomy, -otomy, -ostomy, -plasty]
  admission: [admitted, admission, admit, readmitted, hospitalized, hospitalised, hospitalization]
  discharge: [discharge, discharged]
  presentation: [presented, presents, presentation]
  delivery: [delivery, delivered]
  birth: [born, birth, dob]
# The number of the day on which each began, where that is not 0.
first-day: {1: [admission, course, event]}
