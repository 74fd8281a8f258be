"""`sfda train`."""
