# For newswire. Name this after sfda.nli.v1.
kinds:
  person: [american, iraqi, israeli, palestinian, afghan, syrian, briton, canadian, german, russian,
    indian, pakistani, mexican, australian, italian, national, troop, marine, suspect, militant,
    rebel, attacker, gunman, hostage, protester, demonstrator]
synonyms:
  arrest: [detain]
fillers: [spokesman]
