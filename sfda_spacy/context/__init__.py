"""The context of a mention: its section, and the cues that negate, hedge or date it."""
