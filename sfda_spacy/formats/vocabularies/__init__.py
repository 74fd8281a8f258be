"""Published vocabularies as term lists, whole or by a list of their ids."""
