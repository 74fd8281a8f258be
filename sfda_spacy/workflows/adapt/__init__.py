"""`sfda adapt`."""
