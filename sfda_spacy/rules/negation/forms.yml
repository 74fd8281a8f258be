# Answers in forms: "Fever: no", "Rash [x] Yes [ ] No".
version: 1

answers_no:
  - no|n|none|nil|never|nope|false|negative|neg|-ve|absent|denies|denied|nkda|nka
  - no|none known
  - denies any|all|use|history
  - never used|smoked|smoker
  - no history|hx|evidence
  - not present|seen|detected|identified|reported|noted|found|observed|currently|today
  - not at all|present
  - not at this time

answers_yes:
  - yes|y|true|present|positive|pos|+ve|endorses|unknown|unsure|n/a
