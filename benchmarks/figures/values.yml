title: Values of mentions
position: 45
tables:
  measures:
    title: Measures that get their value
    unseen: true
    command: python -m benchmarks.values.measures CORPORA --record
    method: 'Each measure is given as a mention. Its value is right if it overlaps the marked one, and wrong if it lies elsewhere; the rest get none. The number and the unit as read are not scored. The documents were halved by a hash, and the rules were written on one half and on unlabelled case reports. The other half''s errors were never read, but its score was seen six times as the rules grew: it was 0.716 at first. With so few measures, expect 0.08 more or less on yours. The baseline takes the first number within 40 characters, so it also gives one to mentions that have none. Trial criteria state conditions, which are meant to get no value where the wording shows it.'
    credits: 'Labels: E3C, and Chia (Kury et al. 2020).'
    table:
    - [Text, Measures, Right, Wrong, 'Right, next number', 'Wrong, next number']
    - ['Case reports, unread half', '67', '0.881', '0.000', '0.955', '0.030']
    - ['Case reports, read half', '82', '0.988', '0.000', '0.939', '0.037']
    - ['Trial criteria, unread half', '571', '0.790', '0.007', '0.911', '0.035']
    - ['Trial criteria, read half', '483', '0.768', '0.006', '0.901', '0.025']
    headline:
    - [Job and test data, Other, Rules alone, sfda_spacy]
    - ['Measures with the right value: unread case reports', 0.955 (the next number), '0.881', '0.881']
  findings:
    title: Diseases and symptoms that get a value
    unseen: true
    command: python -m benchmarks.values.findings mtsamples.csv --record
    method: Random mentions of common diseases and symptoms, in the half of the sample notes that was not read while the rules were written. The smaller sample is part of the larger. A size or a grade can be a finding's own value. Whether it is was model-labelled, for the mentions that got one.
    credits: 'Text: MTSamples.'
    table:
    - [Mentions, Given a value, Not its own, Given one by the next number]
    - ['200', '6', '0', '31']
    - ['1,937', '40', '2', '285']
