"""Event triggers."""


