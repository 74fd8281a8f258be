"""The order of events."""


