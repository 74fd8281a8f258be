"""Times in text: the lexicon that finds them, their values, and the dates of mentions."""

SCATE_TYPES = (
    *("Period", "Year", "Calendar-Interval", "Month-Of-Year", "Day-Of-Month", "Day-Of-Week"),
    *("Hour-Of-Day", "Minute-Of-Hour", "Number", "Second-Of-Minute", "Time-Zone", "Part-Of-Day"),
    *("Season-Of-Year", "AMPM-Of-Day", "Part-Of-Week", "Week-Of-Year", "Two-Digit-Year", "Sum"),
    *("Difference", "Union", "Intersection", "Every-Nth", "This", "Last", "Next", "Before"),
    *("After", "Between", "NthFromStart", "NthFromEnd", "Frequency", "Modifier"),
)
