# Season names and decades, for recipes of published systems that had no more.
version: 1
terms:
  Season-Of-Year: [spring, summer, autumn, winter, season, seasons]
  Period: [decade, decades]
