"""The `sfda` command: thin shells over the functions in `jobs`."""
