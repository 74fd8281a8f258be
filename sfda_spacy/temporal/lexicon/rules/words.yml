# Word lists that several rule files share. A rule names a list as <month>.
# A list of the same name in your own file adds to the one here.
version: 1
words:
  month: [january, february, september, october, november, december, july]
  # These are also names, verbs or abbreviations, so they need a context.
  name-month: [april, june, august]
  verb-month: [may, march]
  short-month: [jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec]
  weekday: [monday, tuesday, wednesday, thursday, friday, saturday, sunday,
    mondays, tuesdays, wednesdays, thursdays, fridays, saturdays, sundays]
  short-weekday: [mon, tue, tues, wed, weds, thu, thur, thurs, fri, sat, sun]

  unit: [minute, hour, day, week, fortnight, month, year, decade, century, wk, yr, hr]
  units: [seconds, minutes, hours, days, weeks, fortnights, months, years, decades, centuries,
    wks, yrs, hrs, mos, mins, secs, mths, dys]
  # Units of time only beside a number.
  short-unit: [h, d, w, y, mo, mth, min, sec, second]

  small-number: [one, two, three, four, five, six, seven, eight, nine]
  teen: [ten, eleven, twelve, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen]
  tens: [twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety]
  vague-number: [few, several, couple, many, half, dozen, hundred, thousand, hundreds, thousands,
    millions, multi, "½", "¼", "¾"]
  ordinal: [first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh,
    twelfth, thirteenth, fourteenth, fifteenth, sixteenth, seventeenth, eighteenth, nineteenth,
    twentieth, twenty-first, twenty-second, twenty-third, twenty-fourth, twenty-fifth, twenty-sixth,
    twenty-seventh, twenty-eighth, twenty-ninth, thirtieth, thirty-first]

  dash: ["-", "–", "—", "--"]
  edge: [early, mid, late, end, beginning, start, middle]
  pointer: [this, last, next, past, previous, coming, upcoming, following, every, each]
  # Words that lead into a date.
  date-lead: ["on", since, until, till, through, thru, by, from, before, after, dated, date, due,
    starting, beginning, effective, as of, dob, dos, lmp, edd, edc, born, admitted, discharged,
    seen, scheduled, rescheduled, booked, expires, exp, done, performed, placed, started, stopped,
    completed, drawn, obtained, diagnosed, scheduled for, planned for, booked for, set for,
    rescheduled for, rescheduled to, moved to, postponed to, appointment, appt, visit, f/u, rtc]
  year-lead: [in, since, until, till, during, by, from, before, after, through, throughout, circa,
    year, fiscal, fy, early, late, mid, mid-, between, around, copyright, "©"]
  am-pm: [am, pm, a.m., p.m., a.m, p.m]
  zone: [est, edt, cst, cdt, mst, mdt, pst, pdt, gmt, utc, bst, cet, cest]
  title: [dr, dr., mr, mr., mrs, mrs., ms., miss, prof, prof., doctor, nurse, sister, daughter,
    wife, mother, son, husband, aunt, niece, granddaughter, friend, named, "name:"]
  # Words that may stand between a thing and its value or date.
  link: [is, was, were, are, of, at, to, ":", "=", now, about, around, approximately, "~", only,
    still, remains, as, a, an, up to, down to]
  article: [a, an, the, his, her, their, my, your, our, its, any, another]
