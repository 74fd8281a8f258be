"""Time expressions on the calendar, and the events that they date."""
