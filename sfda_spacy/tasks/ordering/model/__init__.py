"""A frozen encoder, and a head for pairs of events."""
