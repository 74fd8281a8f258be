"""`sfda serve`: a pipeline behind HTTP."""
