"""`sfda terms`: the words that a site's notes use for the concepts of a term list."""
