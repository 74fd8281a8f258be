# For financial newswire. List it after "sfda.time.v1".
version: 1
rules:
  - {name: measure, match: "<number>", after: dlrs, label: not-time}
hints:
  - '(?<=\b[1-4])q(?=\d\d\b(?!\s?h))'  # 3Q19, which in a clinical note is a band of a chromosome
  - 'cy\s?(?:19|20)\d\d\b'             # CY 2019
  - 'the\s?(?:quarter|latest\s?quarter|latest\s?period)(?![a-z])'
  - '(?:ytd|qtr)(?![a-z])'
