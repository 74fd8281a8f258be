# Groups of digits that no other rule took for a time: 120/80, L4-5, 3.5-5.1, 1:160.
version: 1
order: 70
rules:
  # With nothing to go by, a pair is a date unless it reads as a common score or fraction.
  - name: score
    match: ["<month-day>"]
    after: "<word> +"
    label: not-time
  - name: score
    match: ["1|2|3|4|5 / 5", "<number> / 10", "1|2|3 / 2|3|4", "24/7", "20/20"]
    label: not-time
  - name: month-day
    match: "<month-day>"
    not_after: "<not-time> ..."
    not_before: "of"
  - name: digit-group
    match: "<number-group>"
    label: not-time
  - name: code
    match: "<number>"
    after: "<word> + -?"
    label: not-time
  - name: code
    match: "<number> + <word>"
    not_after: "the"
    label: not-time
