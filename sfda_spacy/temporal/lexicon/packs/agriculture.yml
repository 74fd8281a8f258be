# For reports on crops and food security. List it after "sfda.time.v1".
version: 1
rules:
  - {name: pest, match: fall, before: armyworm|armyworms, label: not-time}
  # East Africa's growing seasons
  - name: lettered-season
    match: "season a|b|c"
    not_before: "few|little|lot|number|large|small"
    label: Season-Of-Year
words:
  unit: [dekad]
