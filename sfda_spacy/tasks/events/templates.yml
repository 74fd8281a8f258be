# Sentences with known answers, for the guard. They are never trained on.
# Corpora differ on states, plans and nouns, so these hold only what all of them agree on.
probes:
  - "(She|He|The man) [EVENT (opened|closed|pushed)] the (door|gate|window) and [EVENT (walked|ran|stepped)] in."
  - "(Yesterday|On Monday|That morning) the (driver|woman|boy) [EVENT (arrived|collapsed|returned)]."
  - "(They|We|The doctors) [EVENT (examined|visited|questioned)] (him|her|the child) at noon."
  - "The (old|small|white) (house|table|box) is (near|behind|beside) the (wall|road|tree)."
