# Sentences with known answers, for the guard. They are never trained on.
# [Type words] is an entity.
probes:
  - "It began on [Month-Of-Year (March|June|October)] [Day-Of-Month (4|17|28)], [Year (1994|2008|2016)]."
  - "They met on [Day-Of-Week (Monday|Thursday|Saturday)] to discuss the plan."
  - "It went on for [Number (two|five|12)] [Period (days|weeks|years)] in all."
  - "The figure doubled in [Year (1987|2003|2019)]."
  - "It was checked [Last last] [Calendar-Interval (week|month|year)]."
  - "About (40|300|7,500) people were (counted|reached|treated) at the site."
