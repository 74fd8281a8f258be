"""`sfda compress`."""
