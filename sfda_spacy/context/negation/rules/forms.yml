# Answers in forms: "Fever: no", "Rash [x] Yes [ ] No".
version: 1

answers_no:
  - no|not|n|none|nil|never|nope|false|negative|neg|-ve|absent|denies|denied|nkda|nka|0

answers_yes:
  - yes|y|true|present|positive|pos|+ve|endorses|unknown|unsure|n/a

# May follow an answer and leave it an answer: "Allergies: none known".
answer_tails:
  - any|known|use|smoked|smoker|history|hx|evidence|signs|current|longer
  - at all|present

# May follow a comma in the name of a test: "Hepatitis C Ab, IgG, serum: negative".
specimens:
  - serum|plasma|csf|nasopharyngeal|nasal|igg|igm|iga|ab|ag|antibody|antigen|naat|rna|dna|poc
  - qualitative|qual|quantitative|rapid|total
