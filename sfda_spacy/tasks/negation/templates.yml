# Sentences with known answers, filled with the user's own mentions.
# {m} is the mention asked about and {x} any other mention. (a|b) picks one of its choices.
# The guard's probes are never trained on.

negation:
  train:
    negated:
      - "(No|There is no|There was no|She has no|He had no|The patient has no) {m}."
      - "(No|Without) (evidence|sign|signs|history|features|suggestion|complaints) of {m}."
      - "(He|She|The patient|Patient|Pt) (denies|denied|denies any|denied having) {m}."
      - "(Denies|She denied|He denies any|No|There was no) {x}, {x}(,|) (or|and) {m}."
      - "(Denies|She denies|No|Negative for|He reported no) {x}, {m}, {x}, {x} or {x}."
      - "(No|Denies|There were no signs of|Without) {m} or {x}."
      - "(The examination|Imaging|The scan|Biopsy|The work-up) (showed|revealed|found|demonstrated) no {m}."
      - "(The examination|Ultrasound|The study|Histology) (did not|does not|failed to) (show|reveal|demonstrate|detect) (any |){m}."
      - "(Tests were|Review of systems is|Cultures were|Screening was) negative for ({x} and |){m}."
      - "(There was|She had|He presented with) {x} (without|but no|and no|with no|without any|in the absence of) {m}."
      - "{m} (was|is|were) (not seen|not found|not present|absent|not detected|not identified|not observed)."
      - "{m} (was|has been) (ruled out|excluded|denied)."
      - "No ({x} or |){m} (was|is) (seen|noted|found|identified|reported|observed)."
      - "(She|He|The patient) (has never had|did not have|does not report|has not had|no longer has|is free of) {m}."
      - "(There was|She had|We found) neither {x} nor {m}."
      - "(There was an absence|Complete absence|There is a lack) of {m}."
      - "The {x} was not (associated with|accompanied by|followed by) {m}."
      - "(Testing|The assay|A swab|Serology) for {m} (is|was|came back) negative."
      - "(She|He|Pt) (deneis|denys|deines|dennies|disavows|refutes|lacks|has zero) {m}."
      - "(Seen|Resting|Discharged) (withot|witout|wihtout|with on sign of|devoid of|clear of) {m}."
      - "(She|He) (declined|refused|did not receive|was not given) {m}."
    affirmed:
      - "(Return|Call|She should come back|Seek help) if (she has|he develops|there is|you notice) (any |){x}, {x}(,|) or {m}."
      - "(If there is any|Should he develop|In the event of|Watch for any) {x}, {m}, {x} or {x}(, call us|)."
      - "(Likely|The differential includes|This may be|It is due to) {x} (versus|or) {m}(.| or {x}.)"
      - "{x}, {x}, {m}(,|) (and|or) {x}."
      - "(There is|There was|She has|He had|The patient has) (mild |severe |some |){m}."
      - "(There is evidence|There are signs|He has a history|She has complaints) of {m}."
      - "(He|She|The patient|Patient|Pt) (reports|reported|admits to|complains of|endorses) {m}."
      - "(Reports|She described|He has|There was|Positive for) {x}, {x}(,|) and {m}."
      - "(The examination|Imaging|The scan|Biopsy) (showed|revealed|found|demonstrated) {m}(, with no {x}|)."
      - "(No|She denies|There was no|He had no) {x}(,|) but (has |reports |there was |){m}."
      - "(There was|She had|He presented with) {m} (without|but no|and no|with no|and denied) {x}."
      - "(No|Denies|Negative for) {x}. (Has|There is|She reports) {m}."
      - "{m} (was|is) (seen|found|present|detected|confirmed)(, and {x} was not seen|; no {x}|)."
      - "{m} (cannot be ruled out|could not be excluded|was not ruled out)."
      - "(No|There was no|There has been no) (change|improvement|increase) in (the |her |his |){m}."
      - "(A patient|A woman|A man) with no (history of |){x} (presented with|was admitted for|developed) {m}."
      - "(She had|He has|There was) no {x} (except for|apart from|other than|despite) {m}."
      - "(There was|She had) not only {m} but also {x}."
      - "The {m} (did not respond to|was not relieved by|was not associated with|did not cause) {x}."
      - "(Possible|Suspected|Concern for|Return in case of|Her father had) {m}."
      - "(She|He) (denied|had no) {x} and (was treated for|underwent|reported|was given) {m}."
  probes:
    negated:
      - "We saw no {m} on admission."
      - "At follow-up she denies {m}."
      - "The night passed without {m}."
      - "Today he has {x} and does not have {m}."
    affirmed:
      - "We saw {m} on admission."
      - "At follow-up she describes {m}."
      - "The night passed with {m}."
      - "Today he has {m} and does not have {x}."

# [Type words] is an entity.
time:
  probes:
    - "It began on [Month-Of-Year (March|June|October)] [Day-Of-Month (4|17|28)], [Year (1994|2008|2016)]."
    - "They met on [Day-Of-Week (Monday|Thursday|Saturday)] to discuss the plan."
    - "It went on for [Number (two|five|12)] [Period (days|weeks|years)] in all."
    - "The figure doubled in [Year (1987|2003|2019)]."
    - "It was checked [Last last] [Calendar-Interval (week|month|year)]."
    - "About (40|300|7,500) people were (counted|reached|treated) at the site."

# Corpora differ on states, plans and nouns, so these hold only what all of them agree on.
events:
  probes:
    - "(She|He|The man) [EVENT (opened|closed|pushed)] the (door|gate|window) and [EVENT (walked|ran|stepped)] in."
    - "(Yesterday|On Monday|That morning) the (driver|woman|boy) [EVENT (arrived|collapsed|returned)]."
    - "(They|We|The doctors) [EVENT (examined|visited|questioned)] (him|her|the child) at noon."
    - "The (old|small|white) (house|table|box) is (near|behind|beside) the (wall|road|tree)."
