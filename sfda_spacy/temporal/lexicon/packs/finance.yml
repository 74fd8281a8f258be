# For financial newswire. List it after "sfda.time.v1".
version: 1
rules:
  - {name: measure, match: "<number>", after: dlrs, label: not-time}
