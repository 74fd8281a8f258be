# For messages and requests to a calendar. List it after "sfda.time.v1".
version: 1
hints:
  - 'between\sthe\s(?=\d\d?[a-z]{2}\sand\sthe\s\d)'                                # between the 3rd and the 5th
  - 'the\s\d\d?(?=(?:st|nd|rd|th),?\s(?:at|from|between)\s\d)'                     # the 5th at 3
  - '(?:later\sthan|around|about)\sthe\s\d\d?(?=(?:st|nd|rd|th)(?:[.,;?]|$))'      # around the 5th
  - '(?:sat|sun|wed)(?=\s\d\d?(?::\d\d)?\s?[ap]\.?m\b)'                            # sat 5pm
  - 'nineteen[-\s]\w+ties'
  - '(?:single|extra|plus)\s(?:hour|day|week|month|year)s?\b'
  - 'noonish'
  - '(?<=\d)-?ish\b(?!\s[a-z])'
  # In a clinical note, EOM is the movement of the eyes and EOD every other day.
  - '(?:tonite|eod|eow|eom|eoy)(?![a-z])'
