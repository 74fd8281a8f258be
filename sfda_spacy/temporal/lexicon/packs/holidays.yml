# Days of observance and of sales, which clinical notes seldom name. List it after "sfda.time.v1".
version: 1
holidays:
  02-02: [groundhog day]
  03-08: [international women's day, women's day]
  04-01: [april fools' day, april fool's day, april fools day, april fools]
  04-22: [earth day]
  04-23: [st george's day, st. george's day, saint george's day]
  05-01: [may day, international workers' day, international workers day]
  05-05: [cinco de mayo]
  06-14: [flag day]
  07-14: [bastille day]
  11-01: [all saints' day, all saints day]
  11-02: [all souls' day, all souls day]
  US/Thanksgiving/1: [black friday]
  US/Thanksgiving/4: [cyber monday]
# These name a holiday only in front of a year.
holidays_before_year:
  01-01: [new year]
  02-14: [valentine, valentines]
  03-17: [saint patrick, st patrick, st. patrick, st patrick's, st. patrick's]
  US/Martin Luther King/0: [martin luther king, mlk]
