"""`sfda find`: from notes and a term list to a table of who has what."""
