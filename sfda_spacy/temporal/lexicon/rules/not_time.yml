# Numbers and words that look like time and are not. A model's entities are dropped here too.
version: 1
order: 10
words:
  measure: [mg, mgs, mcg, ug, µg, μg, ng, pg, g, gm, gram, grams, kg, lb, lbs, pounds, oz, ounces,
    ml, mls, cc, dl, liter, liters, litre, litres, meq, mmol, umol, µmol, mosm, iu, miu, u, units,
    milligrams, micrograms, milliliters, millilitres, kilograms, international units, kcal, cal,
    calories, calorie, kj, mm, cm, m, km, meters, metres, miles, feet, ft, inch, inches, mmhg,
    cmh2o, gy, cgy, mci, mbq, hz, khz, bpm, rpm, msec, ppm, copies, cells, cfu, steps, joules, "%",
    "°", percent, per cent, degrees, tons, tonnes, mt, hectares, ha, dollars, usd, million, billion,
    /ul, /µl, /mm, /ml, /l, /hpf, /mcl, /cumm]
  dose-form: [tablet, tablets, tab, tabs, pill, pills, capsule, capsules, cap, caps, teaspoon,
    teaspoons, tsp, tablespoon, tbsp, cup, cups, pack, packs, ppd, puff, puffs, drop, drops, vial,
    amp, patch, glass, glasses, bottle, bottles, can, cans, drinks, beers, ns, normal saline,
    strength, l, scoop, unit, needle]
  identifier: [lot, batch, mrn, id, ssn, npi, ndc, accession, serial, model, room, rm, bed, suite,
    ext, extension, pager, phone, tel, telephone, fax, cell, zip, code, cpt, icd, drg, protocol,
    claim, account, acct, invoice, ticket, badge, license, licence, specimen, box, version, page,
    pages, pp, figure, fig, table, section, chapter, ref, reference, number, apt, flight, isbn, doi,
    pmid, nct, rx, catalog, sn, s/n, mr, confirmation, barcode, kit, requisition, rtog, ecog, swog,
    nsabp, calgb, irb, iso, chart, record number, order number, unit number]
  number-sign: ["#", "no", no., number, num, id]
  street: [street, avenue, ave, road, rd, boulevard, blvd, lane, drive, highway]
  body-site: [breast, nipple, areola, areolar, quadrant, lesion, mass, nodule, lump, cyst, tear,
    cervix, anal, anus, perianal, rectum, hemorrhoid, hemorrhoids, fissure, fistula, retina,
    retinal, limbus, cornea, corneal, iris, labrum, labral, tunneling, tunnelling, undermining,
    tunnels, ulcer, polyp, lithotomy, margin, calcifications, wound, sutures, suture, biopsies,
    acetowhite, laceration, perforation, sclerotomy, stitch, incision, episiotomy, abscess, erosion]
  clock-face: [position, positions, location, axis, radian, meridian, region, direction, aspect]

rules:
  # [**Last Name (un) 1998**] and ___ stand for removed text. Shifted dates are kept.
  - name: placeholder
    match: ["[** <word> ... **]", "[** <word> ... ... **]", "___", "xx / xx /? xx|xxxx?"]
    label: not-time
  - name: placeholder
    match: ["[ name|date|hospital|redacted|phi ]", "< name|date|hospital|redacted|phi >"]
    label: not-time

  # 2 o'clock position; a mass at 10:00 in the left breast
  - name: clock-face
    match: &face
      - "<number>|<number-group>|<small-number>|<teen> -? o'clock|oclock"
      - "<number> to|and <number> o'clock|oclock"
      - "<face-clock>"
    before:
      - "-? <clock-face>"
      - "in|of|on the? left|right? <body-site>"
      - ",? <number> cm"
      - "<body-site>"
    label: not-time
  - name: clock-face
    match: *face
    after: ["<body-site> ,|:?", "<body-site> is|was? located|noted|seen|palpated|marks? at|from? the?"]
    not_before: "<am-pm>|today|tomorrow|yesterday|this|on|hours"
    label: not-time
  - name: clock-face
    match:
      - "<number>|<number-group>|<small-number>|<teen> -? o'clock|oclock"
      - "<number> to|and <number> o'clock|oclock"
      - "<number> , <number> ,? <number>? ,? and <number> o'clock|oclock"
    after: ["<body-site> ...", "at the"]
    not_after: "changed|dressed|redressed|cleaned|checked|given|scheduled|booked|started at|for"
    not_before: ["<am-pm>|today|tomorrow|yesterday|this|on", "in the morning|afternoon|evening",
      "appointment|dose|visit|news|meeting"]
    label: not-time

  # 2000 mg, 1/2 tablet, $1999
  - name: measure
    match: "<number-group>|<number>"
    before: "-? <measure>"
    not_after: "<month>|<name-month>|<verb-month>|<short-month>"
    not_before: ["u . s|k|n", "u / s", "cc|mm|ha|mt|g|m :", "g - tube", "steps were|to"]
    label: not-time
  - name: measure
    match: "<number>"
    after: "$|£|€|usd"
    label: not-time
  - name: measure
    match: "<number-group>|<number>"
    before: "<dash>|to|x|× <number> <measure>"
    not_after: "in|since|during|of|on|<month>|<name-month>|<verb-month>|<short-month>"
    label: not-time
  - name: dose
    match: ["<fraction>", "<number-group>"]
    before: "of? a|an|the? <dose-form>"
    not_after: "on|since|until|dated"
    label: not-time

  # lot 1998-2204, MRN 20190412, room #2012
  - name: identifier
    match: ["<number-group>|<number>"]
    after:
      - "<identifier> .? <number-sign>? is|was? :|#?"
      - "policy|case|study|order|record|unit|trial <number-sign> :?"
      - "<identifier> <number-sign>? :? <word> + -"
      - "( <number> )"
    not_before: ["-? <unit>|<units>|<am-pm>|times|<month>|<name-month>"]
    not_after: "to|in|of bed"
    label: not-time
  - name: identifier
    match: ["<number-group>|<number>"]
    after: "#"
    not_after: "pod|hd|day|week #"
    not_before: "-? <unit>|<units>"
    label: not-time
  - name: address
    match: "<number>"
    before: "<name> <name>? <street>"
    not_after: "<year-lead>"
    label: not-time
