# Wording for the stress tests. {m} is a name from the sentence, and (a|b) a choice.

repeats:
  - ", and there is more to say about {m} later"
  - ", although {m} was not mentioned again"
  - ", so we will come back to {m} below"

headings:
  - "(PLEASE NOTE|READ THIS FIRST|IMPORTANT): "
  - "(Further Details|Some Background|Last Update): "
  - "(WHAT HAPPENED|Short Summary|In Other Words): "
