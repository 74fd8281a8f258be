"""Time on the calendar: cues, the events that they date, and a consistent order."""
