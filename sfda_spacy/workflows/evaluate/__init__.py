"""`sfda evaluate`."""
