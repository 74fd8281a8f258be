# For notes that end in a list of keywords with no heading, as those of MTSamples do:
# "... in two weeks.surgery, gout, toe, fever, splint,". List it after "sfda.assertion.v1".
version: 1
sections:
  trailing_keywords:
    flag: hypothetical
