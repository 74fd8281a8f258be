# How the words of words.yml make phrases. The longest match wins, and then the first one here.
#
#   word   <class>   [Entity-Label]   /regex/   a|b   optional?   slot=<class>
#
# A phrase counts only if it holds a time entity, unless it says `alone`. Its slots, with those
# given after the colon, are the fields of `readings.Reading`.
shorthands:
  digits: ['/\d{1,9}(?:,\d{3})?(?:\.\d{1,4})?/']
  below-hundred: ["<tens> -? <ones>", "<tens>|<teens>|<ones>"]
  whole: ["a|<below-hundred> <scale> and? <below-hundred>?", "<below-hundred>|<digits>"]
  number: ["<whole> -? and -? a -? half", "<digits>? /[13]/ / /[24]/", "<digits> ½", "<whole>"]
  amount: ["<number>", "a? couple of?", "half a|an?", "a half", "a|an", "½", "<some>"]
  ordinal: ["<tens> -? <ordinal-word>", '<ordinal-word>|/\d{1,3}(?:st|nd|rd|th)/']
  spoken-year: ["nineteen|twenty <below-hundred>", "two thousand and? <below-hundred>?"]
  an-edge: ["the? <edge> -|in?"]

# What may stand in front of any phrase of a kind.
leads:
  point: "modifier=<roughly>? edge=<an-edge>?"
  length: "modifier=<roughly>?"

phrases:
  # Numbers that do not say when.
  ignored:
    "<amount>? -? <unit>|<units>|<short-unit> -? old|olds": ""
    "<amount> <unit>|<units>|<short-unit> of|'? age|gestation|gestational|pregnant|amenorrhea": ""
    "<amount> weeks|wks|w and|,|+? <amount> days|day|d of|'? gestation|gestational|pregnant": ""
    "aged|age of|was|is? <roughly>? <amount> <units>": ""
    "per|/ minute|min|second|sec": ""
  point:
    "digits=[date]": ""
    "clock=[clock] half=<half-day>? hours|hrs|h? <zone>?": ""
    "clock=<named-clock> <zone>?": ""
    "hour=<whole> minute=fifteen|thirty? half=<half-day> <zone>?": ""
    "hour=<whole> o ' clock half=<half-day>?": ""
    "half past hour=<whole> half=<half-day>?": minute=30
    "a? quarter past hour=<whole> half=<half-day>?": minute=15
    "hour=[Hour-Of-Day]": ""
    'month=<month> day=/\d\d/ , year=[Year]': ""
    "pointer=<pointer>? month=<month>": ""
    "the? day=[Day-Of-Month]": ""
    "the? day=<ordinal> of month=<month>": ""
    'the? edge=<edge>? -? decade=/\d{1,3}0s/': alone=yes
    "the edge=<edge>? -? '? decade=<decade-word>|/\\d0s/": ""
    "the? century=<ordinal> -? century": ""
    "the? fiscal|calendar? year year=[Year]": ""
    "fiscal|fy? '? year=[Year]|[Two-Digit-Year]": ""
    "year=<spoken-year>": only=Year
    "the year year=<spoken-year>": ""
    "pointer=<pointer>? weekday=<weekday>": ""
    "story=<story-pointer> weekday=<weekday>": ""
    "pointer=<pointer>|the? season=<season>": ""
    "story=<story-pointer> season=<season>": ""
    "the? fiscal? -? quarter=<ordinal> -? fiscal? quarter": ""
    "the? semester=first|second half of year=[Year]": ""
    "the? last half of year=[Year]": semester=2
    "pointer=<pointer>? holiday=<holiday>": alone=yes
    "pointer=<pointer>|the? weekend": weekend=yes
    "pointer=<pointer>|the? part=<part>": ""
    "pointer=<pointer>|the part=<half-day>": ""
    "part=<half-day>": ""
    "story=<story-pointer> part=<part>": ""
    "tonight": pointer=this part=NI
    "overnight": pointer=last part=NI unsure=yes
    "today": pointer=this unit=day
    "yesterday|yest": pointer=last unit=day
    "tomorrow|tmrw": pointer=next unit=day
    "the? day before yesterday": shift=last count=2 unit=day
    "the? day after tomorrow": shift=next count=2 unit=day
    "pointer=<pointer> <in-a-row>? unit=<unit>": ""
    "story=<story-pointer> <in-a-row>? unit=<unit>": ""
    "the? unit=<unit> -? end": pointer=this edge=end
    "the latest <in-a-row>? unit=<unit>": pointer=last unsure=yes
    "the latest quarter|period": pointer=last unit=quarter unsure=yes alone=yes
    "the <in-a-row>? unit=<unit>": pointer=this unsure=yes
    "the quarter": pointer=this unit=quarter unsure=yes alone=yes
    "the? unit=<unit> - shift=ago|earlier period|quarter?": count=1 unsure=yes
    "count=<amount>? <dash>|to|or? most=<number> -? unit=<unit>|<units>|<short-unit> shift=<from-now>": ""
    "count=<amount> unit=<unit>|<units>|<short-unit> or? so? shift=<from-now>": ""
    "count=<amount> unit=<unit>|<units> shift=ago today": ""
    "unit=<units> shift=ago": ""
    "count=<amount> <dash>|to|or most=<number> unit=<units>|<short-unit> beside=<from-then>": ""
    "count=<amount> -? unit=<unit>|<units>|<short-unit> beside=<from-then>": ""
    "the? unit=<unit> beside=<from-then>": count=1
    "unit=<units> beside=<from-then>": ""
    "count=<amount> unit=<unit>|<units>|<short-unit> origin=<since-origin>": beside=next
    "origin=<numbered-day> #|-|number? nth=<whole>": unit=day alone=yes
    "the? nth=<ordinal> origin=<day-kind> day": unit=day
    "unit=day|week|month #|number? nth=<whole>": origin=course only=NthFromStart
    "the? nth=<ordinal> -? <in-a-row>? unit=<unit>": origin=course
    "the? day of origin=surgery|admission|delivery|birth": unit=day count=0 beside=next
  length:
    "the? reach=<reach> count=<amount>? <in-a-row>? unit=<units>": ""
    "the? reach=<reach> count=<number> <dash>|to|or most=<number> unit=<units>|<short-unit>": ""
    "the? reach=<reach> count=<number> -? unit=<unit>|<short-unit>": ""
    "the? reach=past unit=<unit>": count=1
    "the reach=last unit=<unit>": count=1
    "the? first|latest|final|following? count=<amount> -? <in-a-row>? unit=<unit>|<units>": ""
    "count=<number> -? unit=<short-unit>": ""
    "count=<number> -? <dash>|to|or most=<number> -? unit=<unit>|<units>|<short-unit>": ""
    "count=<amount> unit=<unit>|<units> and a half": plus=0.5
    "unit=<unit> - long": count=1
    "unit=<units>": ""
  frequency:
    "unit=<every-unit>": count=1
    "times=<doses-a-day>": count=1 unit=day
    "part=<dose-part>|<parts>": count=1 unit=day
    "qod": count=2 unit=day
    "biw": count=1 unit=week times=2
    "tiw|mwf": count=1 unit=week times=3
    "weekday=<weekdays>": count=1 unit=week
    "weekday=<weekday> part=<parts>": count=1 unit=week
    "every|each weekday=<weekday> part=<part>?": count=1 unit=week
    "every|each|q part=<part>|<half-day>": count=1 unit=day
    "every|each month=<month>": count=1 unit=year
    "every|each season=<season>": count=1 unit=year
    "every|each|q|per unit=<unit>": count=1
    "every|q other|second unit=<unit>": count=2
    "every|each|q .? count=<amount> -? unit=<unit>|<units>|<short-unit>": ""
    "every|q count=<number> <dash>|to|or most=<number> unit=<unit>|<units>|<short-unit>": ""
    "times=<so-often> -? unit=<every-unit>": count=1
    "times=<so-often> a|an|per|every|each|/ unit=<unit>": count=1
    "times=<amount> times|x unit=<every-unit>": count=1
    "times=<amount> times|x a|an|per|every|each|/ unit=<unit>|<short-unit>": count=1
  vague:
    "vague=<vague>": ""
