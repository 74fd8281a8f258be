"""`sfda query`."""
