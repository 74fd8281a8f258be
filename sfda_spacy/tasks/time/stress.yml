# Wording for the stress tests. evaluation/stress/shared.yml explains the notation.

swaps:
  Month-Of-Year: [January, February, April, July, August, September, November, December]
  Day-Of-Week: [Tuesday, Wednesday, Friday, Sunday]
  Year: ["1979", "1996", "2001", "2012", "2021", "2024"]
dates:
  - ", says a letter of [Day-Of-Month (3|14|26)] [Month-Of-Year (April|July|November)] [Year (1998|2011|2022)]"
  - ", says a form dated [Month-Of-Year (02|07|11)]/[Day-Of-Month (15|23|27)]/[Year (1999|2013|2021)]"
  - ", says the entry for [Year (2005|2014|2020)]-[Month-Of-Year (03|08|12)]-[Day-Of-Month (16|21|30)]"
  - ", as we heard on [Day-Of-Week (Tuesday|Friday|Sunday)] [Part-Of-Day (morning|evening)]"
  - ", as we heard [Number (three|six|10)] [Period (hours|weeks|months)] [Before ago]"
  - ", and a review is due [Next next] [Calendar-Interval (week|month|year)]"
  - ", says the [Month-Of-Year (Jan|Aug|Dec)] [Year (1997|2009|2023)] bulletin"
# Clauses that look like time and are not.
clauses:
  - the van carried (1950|2000|2015) kg of paper
  - see room (214|1998|2010) for the forms
  - the clerk may want a second opinion
  - the score was (3/10|4/5|20/20)
  - prices could fall by (12|30|15) percent
  - the band will march past the gate
