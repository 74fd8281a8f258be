# How quantities are written. A phrase is matched in any letter case.

# Before the number. "no" or "not" in front turns a bound round.
bounds:
  "<": [less than, fewer than, lower than, smaller than, younger than, shorter than, under, below,
        "<"]
  "<=": [at most, up to, upto, within, a maximum of, maximum of, "<=", "=<", "≤", "</=",
         less than or equal to, at or below, equal to or less than, equal or less than,
         less or equal to]
  ">": [more than, greater than, higher than, larger than, older than, longer than, over, above,
        in excess of, exceed, exceeds, exceeded, exceeding, upwards of, ">"]
  ">=": [at least, a minimum of, minimum of, ">=", "=>", "≥", ">/=", greater than or equal to,
         at or above, equal to or greater than, equal or greater than,
         greater or equal to, equal or more than]

# After the number or its unit.
trailing_bounds:
  "<=": [or less, or fewer, or lower, or below, or under, or younger, and under, and younger,
         and below, at most]
  ">=": [or more, or greater, or higher, or above, or over, or older, or longer, and older,
         and above, or better]

# The gazetteer of Naik (2022), section 5.4.4, and the spellings of clinical notes.
approximators: [roughly, approximately, about, nearly, roundabout, around, circa, almost,
  approaching, pushing, more or less, in the neighborhood of, in the region of, on the order of,
  something like, give or take, near to, close to, in the ballpark of, some, an estimated, approx,
  approx., "~", "≈"]

# Each key is a unit that Pint knows. Only listed spellings count: Pint reads "pt" as a pint.
units:
  percent: ["%", percent, per cent, pct]
  kg: [kg, kgs, kilo, kilos, kilogram, kilograms]
  g: [g, gm, gms, gr, gram, grams, gramme, grammes]
  mg: [mg, mgs, milligram, milligrams]
  ug: [mcg, ug, µg, μg, microgram, micrograms]
  ng: [ng, nanogram, nanograms]
  pg: [pg, picogram, picograms]
  lb: [lb, lbs, pound, pounds]
  oz: [oz, ounce, ounces]
  ton: [ton, tons]
  tonne: [tonne, tonnes, metric ton, metric tons]
  km: [km, kms, kilometer, kilometers, kilometre, kilometres]
  m: [m, meter, meters, metre, metres]
  cm: [cm, cms, centimeter, centimeters, centimetre, centimetres]
  mm: [mm, millimeter, millimeters, millimetre, millimetres]
  um: [µm, μm, micron, microns]
  mile: [mile, miles]
  yard: [yard, yards]
  foot: [ft, foot, feet]
  inch: [inch, inches]
  m^2: [m2, m², m^2, square meter, square meters, square metre, square metres]
  cm^2: [cm2, cm², cm^2]
  km^2: [km2, km², square kilometers, square kilometres]
  foot^2: [sq ft, square foot, square feet]
  mile^2: [square mile, square miles]
  acre: [acre, acres]
  hectare: [hectare, hectares]
  L: [l, liter, liters, litre, litres]
  dL: [dl, deciliter, deciliters, decilitre, decilitres]
  mL: [ml, mls, cc, cm3, milliliter, milliliters, millilitre, millilitres]
  uL: [ul, µl, μl, mcl, mm3, mm³, mm^3, cumm, cmm, microl, microliter, microliters, microlitre]
  K/uL: [k/ul, k/µl, k/μl, k/mcl, k/mm3, k/cumm, k/cmm, thou/ul, thou/mm3, thous/mcl]
  M/uL: [m/ul, m/µl, m/μl, m/mcl, m/mm3, mil/ul, mill/ul]
  fL: [fl]
  floz: [fl oz, fluid ounce, fluid ounces]
  gallon: [gallon, gallons]
  quart: [quart, quarts]
  pint: [pint, pints]
  cup: [cup, cups]
  tablespoon: [tbsp, tablespoon, tablespoons]
  teaspoon: [tsp, teaspoon, teaspoons]
  ms: [ms, msec, millisecond, milliseconds]
  second: [sec, secs, second, seconds]
  minute: [min, mins, minute, minutes]
  hour: [h, hr, hrs, hour, hours]
  day: [day, days]
  week: [wk, wks, week, weeks]
  month: [mo, mos, month, months]
  year: [y, yr, yrs, year, years, yo, y/o]
  decade: [decade, decades]
  century: [century, centuries]
  mph: [mph]
  kph: [kph, kmph]
  bpm: [bpm, bpms, beats per minute, beats/min, beats a minute]
  mmHg: [mmhg, mm hg, mm of mercury]
  cmH2O: [cmh2o, cm h2o]
  kPa: [kpa]
  degC: [°c, ºc, ˚c, ℃, oc, c, degc, deg c, degree celsius, degrees c, degrees celsius, degrees centigrade, celsius]
  degF: [°f, ºf, ˚f, ℉, f, degf, deg f, degrees f, degrees fahrenheit, fahrenheit]
  mol: [mol]
  mmol: [mmol, millimole, millimoles]
  umol: [umol, µmol, μmol, micromol]
  nmol: [nmol]
  pmol: [pmol]
  mEq: [meq]
  IU: [iu, i.u, u, ui, international units]
  mIU: [miu, mu, mui]
  uIU: [uiu, µiu, μiu, uu, µu, μu]
  kIU: [kiu, ku]
  kcal: [kcal, kilocalories]
  kJ: [kj, kilojoules]
  Gy: [gy, gray, grays]
  cGy: [cgy]
  Hz: [hz, hertz]
  MHz: [mhz, megahertz]
  GHz: [ghz, gigahertz]
  kW: [kw, kilowatt, kilowatts]
  MW: [megawatt, megawatts]
  MB: [mb, megabyte, megabytes]
  GB: [gb, gigabyte, gigabytes]
  USD: [dollar, dollars, usd, bucks]
  cent: [cent, cents, "¢"]
  EUR: [euro, euros, eur]
  GBP: [gbp, pounds sterling]
  INR: [rupee, rupees]
  JPY: [yen]

# Before the number.
currencies:
  USD: [$, us$, usd]
  EUR: [€, eur]
  GBP: [£, gbp]
  INR: [rs, rs., ₹, inr]
  JPY: [¥]

recurrences:
  hour: [hourly]
  day: [daily, nightly]
  week: [weekly]
  month: [monthly]
  year: [yearly, annually, per annum]

# Straight after a dose.
schedules:
  day: [daily, a day, once daily, once a day, qd, q.d., qhs]
  2 per day: [twice daily, twice a day, two times a day, 2 times a day, bid, b.i.d., q12h,
              every 12 hours]
  3 per day: [three times daily, three times a day, 3 times daily, 3 times a day, tid, t.i.d.,
              q8h, every 8 hours]
  4 per day: [four times daily, four times a day, 4 times daily, 4 times a day, qid, q.i.d.,
              q6h, every 6 hours]
  6 per day: [q4h, every 4 hours]
  week: [weekly, a week, once weekly, once a week]
  2 per week: [twice weekly, twice a week]

increases: [increase, rise, grow, jump, climb, surge, soar, raise, expand, up, improve]
decreases: [decrease, fall, drop, decline, dip, shrink, plunge, slump, cut, reduce, down, slide]

months: [january, february, march, april, june, july, august, september, october, november,
  december, jan, feb, apr, aug, sep, sept, oct, nov, dec]
