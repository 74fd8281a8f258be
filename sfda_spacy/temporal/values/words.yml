# The words of time expressions. A name in capitals is a category of the grammar.
# In a table, each key is the meaning of the words beside it.
MONTH:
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
WEEKDAY:
  1: [monday, mon, mon.]
  2: [tuesday, tue, tues, tue., tues.]
  3: [wednesday, wed, weds, wed.]
  4: [thursday, thu, thur, thurs, thu., thurs.]
  5: [friday, fri, fri.]
  6: [saturday, sat, sat.]
  7: [sunday, sun, sun.]
WEEKDAYS: {1: [mondays], 2: [tuesdays], 3: [wednesdays], 4: [thursdays], 5: [fridays], 6: [saturdays],
  7: [sundays]}
SEASON:
  SP: [spring, springtime]
  SU: [summer, summertime]
  FA: [autumn, fall]
  WI: [winter, wintertime]
PART:
  MO: [morning, forenoon, breakfast, dawn, sunrise, before lunch, midmorning]
  MI: [lunchtime, lunch time, at lunch]
  AF: [afternoon, after lunch, midafternoon]
  EV: [evening, dinnertime, dinner time, suppertime, dusk, sunset, at dinner, at supper]
  NI: [night, nite, nighttime, night-time]
  DT: [daytime, day time]
PARTS: {MO: [mornings], AF: [afternoons], EV: [evenings], NI: [nights, nightly]}
MERIDIEM:
  am: [am, a.m., a.m, a m]
  pm: [pm, p.m., p.m, p m]
MERIDIEM_LETTER: {am: [a], pm: [p]}
OCLOCK: [o'clock, oclock, o clock]
NAMED_HOUR:
  12: [noon, midday, mid-day, mid day, noontime, noonish]
  24: [midnight, mid-night, mid night]
ZONE: [z, est, edt, cst, cdt, mst, mdt, pst, pdt, gmt, utc, bst, cet, cest, local time, eastern time,
  central time, pacific time, et, eastern, pacific]
# A month and day, or a country and a name in the `holidays` library, with any days to add.
HOLIDAY:
  01-01: [new year's day, new years day, new year's, new years, new year day]
  02-14: [valentine's day, valentines day, valentine day, valentine's]
  03-17: [st patrick's day, st. patrick's day, saint patrick's day, st patricks day,
    saint patrick's, saint patricks day]
  06-19: [juneteenth]
  07-01: [canada day]
  07-04: [independence day]
  10-31: [halloween, all hallows' eve, all hallows eve]
  11-11: [veterans day, veteran's day, veterans' day, remembrance day]
  12-24: [christmas eve, xmas eve]
  12-25: [christmas, christmas day, xmas, xmas day]
  12-26: [boxing day]
  12-31: [new year's eve, new years eve, new year eve]
  US/Martin Luther King/0: [martin luther king day, martin luther king jr. day, mlk day]
  US/Washington/0: [presidents' day, presidents day, president's day, washington's birthday]
  US/Easter Sunday/-47: [mardi gras, shrove tuesday]
  US/Easter Sunday/-46: [ash wednesday]
  US/Easter Sunday/-7: [palm sunday]
  US/Easter Sunday/-3: [maundy thursday]
  US/Easter Sunday/-2: [good friday]
  US/Easter Sunday/0: [easter, easter sunday, easter day]
  US/Easter Sunday/1: [easter monday]
  US/Easter Sunday/49: [pentecost, whit sunday]
  US/Mother/0: [mother's day, mothers day, mothers' day]
  US/Memorial Day/0: [memorial day]
  US/Father/0: [father's day, fathers day, fathers' day]
  US/Labor Day/0: [labor day, labour day]
  US/Columbus Day/0: [columbus day, indigenous peoples' day]
  US/Thanksgiving/0: [thanksgiving, thanksgiving day]
  GR/Easter Monday/-1: [orthodox easter]
  IL/Pesach/0: [passover]
  IL/Rosh Hashanah/0: [rosh hashanah]
  IL/Yom Kippur/0: [yom kippur]
  IL/Hanukkah/0: [hanukkah, chanukah]
  SG/Chinese New Year/0: [chinese new year, lunar new year]
  SG/Eid al-Fitr/0: [eid al-fitr]
  SG/Eid al-Adha/0: [eid al-adha]
  SG/Diwali/0: [diwali]

UNIT:
  minute: [minute]
  hour: [hour, hr]
  day: [day]
  week: [week, wk]
  fortnight: [fortnight]
  month: [month]
  quarter: [quarter, qtr]
  year: [year, yr]
  decade: [decade]
  century: [century]
UNITS:
  second: [seconds, secs]
  minute: [minutes, mins]
  hour: [hours, hrs]
  day: [days, dys]
  week: [weeks, wks]
  fortnight: [fortnights]
  month: [months, mos, mths, mnths]
  quarter: [quarters]
  year: [years, yrs]
  decade: [decades]
  century: [centuries]
# Units only beside a number.
SHORT_UNIT:
  second: [second, sec]
  minute: [min]
  hour: [h, "°"]
  day: [d, night, nights]
  week: [w]
  month: [mo, mth]
  year: [y]
LONG_UNIT: {day: [daylong], week: [weeklong], month: [monthlong], year: [yearlong]}
MID_UNIT: {week: [midweek], month: [midmonth], year: [midyear]}
END_OF: {day: [eod, cob, close of business], week: [eow], month: [eom], year: [eoy, yearend]}
# The key is a count, a unit, and how many times in each.
FREQUENCY:
  1 hour: [hourly, qh]
  1 day: [daily, everyday, qd, q.d., q.d, qday, qdaily, od]
  2 day: [qod, q.o.d., q.o.d, alternate days]
  1 week: [weekly, qweek, qwk, qweekly]
  2 week: [fortnightly, biweekly, bi-weekly, alternate weeks]
  1 month: [monthly, qmonth]
  2 month: [bimonthly, bi-monthly]
  3 month: [quarterly]
  6 month: [semiannual, semiannually, semi-annual, semi-annually, semi annually, biannual, biannually,
    bi-annual, bi-annually, half-yearly, half yearly, semi-yearly]
  1 year: [yearly, annually, per annum]
  2 year: [biennial, biennially]
  1 day 2: [bid, b.i.d., b.i.d, bd]
  1 day 3: [tid, t.i.d., t.i.d, tds]
  1 day 4: [qid, q.i.d., q.i.d, qds]
  1 week 2: [biw, semiweekly, semi-weekly]
  1 week 3: [tiw, mwf]
  1 week 5: [weekdays, every weekday, every workday, every work day, every working day,
    every business day]
  1 month 2: [semimonthly, semi-monthly]
DOSE_PART:
  MO: [qam, q.a.m., q.a.m, mane]
  EV: [qpm, q.p.m., q.p.m]
  NI: [qhs, q.h.s., q.h.s, hs, h.s., nocte, bedtime, bed time, before bed]
SO_OFTEN: {1: [once], 2: [twice], 3: [thrice]}
EVERY: [every, each, q, q.]
PER: [per, /]

ONE: [a, an]
QUARTERS:
  1: [a quarter, one quarter, quarter, "¼"]
  2: [half, a half, one half, one-half, "½"]
  3: [three quarters, three-quarters, three quarter, three-quarter, "¾"]
DECADE: {20: [twenties], 30: [thirties], 40: [forties], 50: [fifties], 60: [sixties], 70: [seventies],
  80: [eighties], 90: [nineties]}
SOME: [few, a few, several, many, some, a number of, hundreds of, thousands of, millions of]
# These may stand between a count and its unit. After "working", weekends are not counted.
IN_A_ROW:
  plain: [consecutive, straight, successive, more, additional, full, further, whole, calendar, entire,
    fiscal, academic, school, complete, extra]
  working: [business, working, work, trading]
# Years that start on a day that the text does not give.
OTHER_YEAR:
  FY: [fiscal year, financial year, fiscal, fy]
  SY: [school year, academic year, sy]
DASH: ["-", "–", "—", "--", "~"]
TO: [to, through, thru, until, till, til, up to, up until, up till, through to,
  up to and including]
OF: [of]
IN_FUTURE: [in]
# What may join the parts of one time, as in "at 9 on Monday, 4 March".
GLUE: [",", of, ", at", at, "on", ", on", in, ", in", "-", /, "@", t, "'s", "'", during]

DAY:
  -1: [yesterday, yest, yday]
  0: [today, the current date]
  1: [tomorrow, tmrw, tmr, tomorow]
TONIGHT: [tonight, tonite]
POINTER:
  -1: [last, this past, this last, previous, past, prior]
  0: [this, the current, current, the present]
  1: [next]
UPCOMING: [this coming, the coming, coming, the upcoming, upcoming, this upcoming, this next]
# These count from the time last named, not from the day of writing.
STORY_POINTER:
  -1: [the previous, the prior, the preceding]
  0: [that, the same, that same, same]
  1: [the next, the following, the subsequent, following]
REACH:
  -1: [last, past, previous, preceding, prior, recent]
  1: [next, coming, upcoming]
AGO:
  -1: [ago, back]
  1: [from now, hence, "' time", "'s time", time]
LATER:
  -1: [earlier, previously, beforehand, prior]
  1: [later, afterwards, afterward, thereafter]
RELATION:
  -1: [before, prior to, ahead of, preceding, earlier than]
  1: [after, following, post, s/p, status post, later than]
NUMBERED_DAY:
  operation: [pod, postoperative day, post-operative day, postop day, post-op day, post op day]
  admission: [hd, hospital day, hospitalization day, admission day]
  delivery: [ppd, postpartum day]
  birth: [dol, day of life]
DAY_KIND:
  operation: [postoperative, post-operative, postop, post-op]
  admission: [hospital]
  delivery: [postpartum, post-partum]
SINCE_EVENT:
  operation: [postoperatively, post-operatively, postop, post-op]
  delivery: [postpartum, post-partum]
EDGE:
  start: [early, early in, early on, early part of]
  mid: [mid]
  end: [late, late in, late on, latter part of]
  earlier: [earlier, earlier in, earlier on]
  later: [later, later in, later on]
BOUNDARY:
  start: [beginning of, start of]
  mid: [middle of]
  end: [end of, close of]
ROUGHLY:
  approximate: [about, approximately, approx, approx., around, nearly, almost, roughly, "~", circa,
    sometime, some time]
  more: [more than, at least, longer than, greater than, upwards of, ">"]
  less: [less than, fewer than, no more than, up to, at most, under, "<"]
VAGUE:
  PRESENT_REF: [now, right now, currently, presently, at present, nowadays, current, the present,
    at this time, at the moment, at the present time, these days]
  PAST_REF: [recently, more recently, most recently, lately, the past]
  FUTURE_REF: [the future, the near future, the foreseeable future]
OLD: [old, olds, of age, of life, young]
YEARS_OLD: [yo, y/o, y.o., y.o, yom, yof]
GESTATION: [gestation, gestational age, gestational, pregnant, of gestation, of pregnancy, ega,
  of amenorrhea, estimated gestational age]
AT_AGE: [at, was]

FUNCTION:
  at: [at, "on", in, during, "@", as of, dated, sometime in, on or about]
  for: [for, x, "×", over, lasting, lasted, for a total of, for a period of]
  throughout: [throughout, all of, all through, the whole of]
  within: [within]
  since: [since, ever since]
  from: [from, starting, starting on, starting in, starting from, starting at, beginning on,
    beginning in, beginning, beginning from, on or after, on and after, in or after, after or on,
    starting with, no earlier than, not before, as early as, as soon as, as from,
    no sooner than, not until, ">="]
  until: [until, till, til, through, thru, up until, up to, ending, ending with, ending on, ending in,
    up till, up to and including]
  by: [by, no later than, not later than, not after, on or before, in or before, before or on,
    before or in, as late as, "<="]
  before: [before, prior to, ahead of, earlier than]
  after: [after, later than]
OPEN_END:
  from: [or later, and later, or after, and after, onwards, onward, and beyond, or above, and above,
    or greater, and greater]
  by: [or earlier, and earlier, or before, and before, or sooner, at the latest]
# After a length, these say that it runs up to the present.
HISTORY: [history, hx, h/o]
