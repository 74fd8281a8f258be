# Sentences whose status is known, for the guard. {m} is one of the user's mentions, and {x} another.
# (a|b) is a choice. The stress tests have wordings of their own.
probes:
  present: ["The registrar documented {m}.", "According to the porter's wife, he has {m}.", "{m} is now obvious."]
  absent: ["The registrar documented no {m}.", "{m} could not be found."]
  possible: ["The registrar suspects {m}.", "{m} seems possible."]
  hypothetical: ["Tell the registrar if {m} appears.", "There would be a danger of {m}."]
  historical: ["The porter had {m} in 1987.", "Earlier in life she had {m}."]
  other_person: ["The porter's father has {m}.", "Both of his sisters have {m}."]
