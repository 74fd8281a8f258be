# A rough tagger for where no spaCy pipeline is installed. A word that fits nothing is a noun.
words:
  DET: a an the this that these those each every some any no another both either neither all
  PRON: >-
    i you he she it we they me him her us them my your his its our their who whom whose which what
    himself herself itself themselves myself nothing something anything everything
  ADP: >-
    of in on at by for with without from into onto over under about after before between through
    during against among upon within across since until toward towards behind near
  AUX: >-
    be am is are was were been being have has had having do does did will would shall should can
    could may might must
  CCONJ: and or but nor yet
  SCONJ: if because although though while whereas when where whether unless as than
  PART: to not
  ADV: very also then now never always often again still too here there just soon however
  NUM: one two three four five six seven eight nine ten hundred thousand million billion
  VERB: >-
    say says said go went gone come came make made take took taken see saw seen get got give gave
    given know knew known think thought tell told find found feel felt leave left begin began begun
    become became bring brought keep kept hold held stand stood hear heard run ran sit sat fall fell
    rise rose meet met send sent pay paid buy bought sell sold speak spoke write wrote underwent
endings:
  ADV: ly
  VERB: ed ing ize ise ify
  ADJ: ous ful less able ible ive ical ic al ish ary
