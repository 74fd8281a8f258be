# The words of time expressions. A list is a class, which phrases.yml names as <class>.
# In a table, each key is the meaning of the words beside it.
month:
  1: [january, jan, jan.]
  2: [february, feb, feb.]
  3: [march, mar, mar.]
  4: [april, apr, apr.]
  5: [may]
  6: [june, jun, jun.]
  7: [july, jul, jul.]
  8: [august, aug, aug.]
  9: [september, sep, sep., sept, sept.]
  10: [october, oct, oct.]
  11: [november, nov, nov.]
  12: [december, dec, dec.]
weekday:
  1: [monday, mon]
  2: [tuesday, tue, tues]
  3: [wednesday, wed, weds]
  4: [thursday, thu, thur, thurs]
  5: [friday, fri]
  6: [saturday, sat]
  7: [sunday, sun]
weekdays:
  1: [mondays]
  2: [tuesdays]
  3: [wednesdays]
  4: [thursdays]
  5: [fridays]
  6: [saturdays]
  7: [sundays]
season:
  SP: [spring, springtime]
  SU: [summer, summertime]
  FA: [autumn, fall]
  WI: [winter, wintertime]
part:
  MO: [morning]
  AF: [afternoon]
  EV: [evening]
  NI: [night, bedtime]
parts:
  MO: [mornings]
  AF: [afternoons]
  EV: [evenings]
  NI: [nights, nightly]
half-day:
  MO: [am, a.m., a.m]
  AF: [pm, p.m., p.m]
named-clock:
  "12:00": [noon, midday, 12 noon]
  "24:00": [midnight, 12 midnight]
zone: [est, edt, cst, cdt, mst, mdt, pst, pdt, gmt, utc, bst, cet, cest, local time]
holiday:
  01-01: [new year's day]
  02-14: [valentine's day]
  10-31: [halloween]
  12-24: [christmas eve]
  12-25: [christmas, christmas day]
  12-31: [new year's eve]
  easter: [easter, easter sunday]
  thanksgiving: [thanksgiving, thanksgiving day]

unit:
  minute: [minute]
  hour: [hour, hr]
  day: [day]
  week: [week, wk]
  fortnight: [fortnight]
  month: [month]
  quarter: [quarter]
  year: [year, yr]
  decade: [decade]
  century: [century]
units:
  second: [seconds, secs]
  minute: [minutes, mins]
  hour: [hours, hrs]
  day: [days]
  week: [weeks, wks]
  fortnight: [fortnights]
  month: [months, mos, mths]
  quarter: [quarters]
  year: [years, yrs]
  decade: [decades]
  century: [centuries]
# Units only beside a number.
short-unit:
  second: [second, sec]
  minute: [min]
  hour: [h, "°"]
  day: [d, night, nights]
  week: [w]
  month: [mo, mth]
  year: [y]
every-unit:
  hour: [hourly, qh]
  day: [daily, qd, q.d., q.d, qday, qdaily, od]
  week: [weekly, qweek, qwk, qweekly]
  fortnight: [fortnightly, biweekly]
  month: [monthly, qmonth]
  quarter: [quarterly]
  year: [yearly, annually]
doses-a-day:
  2: [bid, b.i.d., b.i.d, bd]
  3: [tid, t.i.d., t.i.d, tds]
  4: [qid, q.i.d., q.i.d, qds]
dose-part:
  MO: [qam, q.a.m.]
  EV: [qpm, q.p.m.]
  NI: [qhs, q.h.s., hs, h.s.]
so-often: {1: [once], 2: [twice], 3: [thrice]}

ones: {1: [one], 2: [two], 3: [three], 4: [four], 5: [five], 6: [six], 7: [seven], 8: [eight], 9: [nine]}
teens: {10: [ten], 11: [eleven], 12: [twelve, dozen], 13: [thirteen], 14: [fourteen], 15: [fifteen],
  16: [sixteen], 17: [seventeen], 18: [eighteen], 19: [nineteen]}
tens: {20: [twenty], 30: [thirty], 40: [forty], 50: [fifty], 60: [sixty], 70: [seventy], 80: [eighty],
  90: [ninety]}
scale: {100: [hundred], 1000: [thousand]}
fraction: {0.25: ["¼"], 0.5: [half, "½"], 0.75: ["¾"], 2: [couple]}
ordinal-word: {1: [first], 2: [second], 3: [third], 4: [fourth], 5: [fifth], 6: [sixth], 7: [seventh],
  8: [eighth], 9: [ninth], 10: [tenth], 11: [eleventh], 12: [twelfth], 13: [thirteenth],
  14: [fourteenth], 15: [fifteenth], 16: [sixteenth], 17: [seventeenth], 18: [eighteenth],
  19: [nineteenth], 20: [twentieth], 30: [thirtieth]}
decade-word: {20: [twenties], 30: [thirties], 40: [forties], 50: [fifties], 60: [sixties],
  70: [seventies], 80: [eighties], 90: [nineties]}
some: [few, a few, several, many, some, a number of, hundreds of, thousands of, millions of]
in-a-row: [consecutive, straight, successive, more, additional, full, further, whole, fiscal, calendar,
  business, working, trading, academic, school, entire]
dash: ["-", "–", "—"]

pointer:
  last: [last, this past, this last]
  this: [this, the current, current]
  next: [next, this coming, the coming, coming, the upcoming]
# These count from the time last named, not from the day of writing.
story-pointer:
  last: [the previous, the prior, the preceding, previous]
  this: [that, the same, that same, same]
  next: [the next, the following, the subsequent, following]
reach:
  last: [last, past, previous, preceding, prior, recent]
  next: [next, coming, upcoming]
from-now:
  last: [ago, back]
  next: [from now, from today, hence, "' time", "'s time"]
from-then:
  last: [earlier, before, prior, previously, beforehand, prior to, ahead of, preceding]
  next: [later, after, afterwards, afterward, thereafter, following, post, s/p, status post]
numbered-day:
  operation: [pod, postoperative day, post-operative day, postop day, post-op day, post op day]
  admission: [hd, hospital day, hospitalization day, admission day]
  delivery: [ppd, postpartum day]
  birth: [dol, day of life]
day-kind:
  operation: [postoperative, post-operative, postop, post-op]
  admission: [hospital]
  delivery: [postpartum]
since-origin:
  operation: [postoperatively, post-operatively, postop, post-op]
  delivery: [postpartum]
edge:
  start: [early, earlier, beginning of, start of]
  mid: [mid, middle of]
  end: [late, later, end of]
roughly:
  approximate: [about, approximately, approx, approx., around, nearly, almost, roughly, "~", circa]
  more: [more than, at least, longer than, ">"]
  less: [less than, no more than, up to, at most, "<"]
vague:
  PRESENT_REF: [now, right now, currently, presently, at present, nowadays, current]
  PAST_REF: [recently, more recently, lately, the past]
  FUTURE_REF: [the future, the near future, the foreseeable future]
