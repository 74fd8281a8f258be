# For reports on crops and food security. List it after "sfda.time.v1".
version: 1
rules:
  - {name: pest, match: fall, before: armyworm|armyworms, label: not-time}
