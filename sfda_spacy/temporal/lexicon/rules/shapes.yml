# Shapes of digits, as regular expressions. A shape starts at a digit and is read in lower case.
# {month} stands for a field, which becomes an entity of its own. A space may be left out.
version: 1
fields:
  year: {label: Year, form: '(?:1[89]|2[012])\d\d'}
  yy: {label: Two-Digit-Year, form: '\d\d'}
  month: {label: Month-Of-Year, form: '1[0-2]|0?[1-9]'}
  mm: {label: Month-Of-Year, form: '1[0-2]|0[1-9]'}
  day: {label: Day-Of-Month, form: '[12]\d|3[01]|0?[1-9]'}
  dd: {label: Day-Of-Month, form: '[12]\d|3[01]|0[1-9]'}
  month-name: {label: Month-Of-Year, form: 'jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec'}
  hour: {label: Hour-Of-Day, form: '2[0-4]|[01]?\d'}
  hh: {label: Hour-Of-Day, form: '2[0-4]|[01]\d'}
  minute: {label: Minute-Of-Hour, form: '[0-5]\d'}
  second: {label: Second-Of-Minute, form: '[0-5]\d'}
  count: {label: Number, form: '[1-9]\d?'}
  share: {label: Period, form: '7|12|52'}
  to: {label: Between, form: '[-–]'}
  over: {label: Between, form: '[-–/]'}

shapes:
  number: ['\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,6})?']
  # 120/80, 1:40, 3.5-5.1, 555-0142
  number-group: ['\d{1,9}(?:\.\d{1,4})?[+s]?(?:(?: / |[-–:+])\d{1,9}(?:\.\d{1,4}|,\d{3})?){1,5}']
  fraction: ['(?:\d{1,2}[-\x20])?[1-3]/[2-4]']
  # British notes write three days as 3/7, three weeks as 3/52 and three months as 3/12.
  share: ['{count}/{share}(?!/)']
  weeks-share: ['{count}/(?=52){share}(?!/)']
  nth: ['\d{1,3}(?:st|nd|rd|th)']

  full-date:
    - '{year}-{month}-{day}'
    - '{year}/{month}/{day}'
    - '{year}\.{month}\.{day}'
    - '{month} / {day} / {year}'
    - '{day}/{month}/{year}'
    - '{month}-{day}-{year}'
    - '{day}-{month}-{year}'
    - '{day}\.{month}\.{year}'
    - '{month}\.{day}\.{year}'
    - '{day}[-/]?{month-name}[-/]?(?:{year}|{yy})'
    - '{year}[-/]{month-name}[-/]{day}'
    - '{year}[-/]{day}[-/]{month-name}'
  short-year-date:
    - '{month}/{day}/{yy}(?!/\d)'
    - '{day}/{month}/{yy}(?!/\d)'
    - '{month}-{day}-{yy}(?!-\d)'
    - '{dd}-{mm}-{yy}(?!-\d)'
    - '{dd}\.{mm}\.{yy}'
    - '{mm}\.{dd}\.{yy}'
  # A mistyped date still has a year.
  broken-date: ['\d\d?/\d\d?/(?=19|20){year}']
  packed-date: ['(?=19|20){year}{mm}{dd}(?:t?{hh}{minute}{second}?)?']
  month-year: ['{month}/{year}', '{mm}-{year}(?!-\d)']
  # 2003-04 may be two years, and is left to `years`.
  year-month: ['(?=19[0-8]|20[1-4]\d-0|201[2-9]|20[2-4]){year}-{mm}(?![-/]\d)']
  shifted-month: ['{month}-/{year}', '{year}-{month}']
  dotted-date: ['{day}\.{month}\.{yy}', '{month}\.{day}\.{yy}']
  # These two could as well be a score or a range.
  month-day: ['(?:{month}/{day}|{day}/{month}|{month}/{yy})(?!/)']
  dashed-day: ['{month}-{day}', '{month}-{year}']
  padded-day: ['(?=0|\d\d[-/]0){mm}[-/]{dd}(?![-/]\d)']
  month-short-year: ['{mm}/{yy}(?!/)', '{month}/(?=[04-9]){yy}(?!/)']
  padded-year: ['{month}/(?=0){yy}(?!/)']
  day-number: ['{day}(?:st|nd|rd|th)?(?![:/]\d)']
  day-ordinal: ['(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)']
  year: ['(?=19|20[0-4]){year}']
  far-year: ['{year}', '1[5-7]\d\d']
  years:
    - '(?=19|20[0-4]){year}{over}(?=19|20[0-4]){year}(?!-\d)'
    - '(?=19\d\d.[4-9]|199\d.0|20[0-4]\d.[0-4]){year}{over}{yy}(?!-\d)'
  two-digits: ['{yy}']
  short-decade: ["[2-9]0'?s"]
  decade: ["(?:1[89]|20)\\d0'?s"]

  clock: ['{hour}:{minute}(?::{second}(?:\.\d{1,6})?)?']
  long-clock: ['{hour}:{minute}:{second}(?:\.\d{1,6})?', '(?=0|1[3-9]|2){hh}:{minute}']
  lettered-clock: ['{hour}h{minute}']
  loose-clock: ['{hour}[.h]{minute}', '{hour}{minute}']
  dotted-clock: ['{hour}\.(?:00|15|30|45)']
  early-clock: ['(?=0){hh}{minute}']
  titre: ['1:(?:10|16|20|32|40)']
  face-clock: ['(?:1[0-2]|[1-9]):[03]0']
  military-clock: ['{hh}{minute}']
  hour: ['{hour}']
