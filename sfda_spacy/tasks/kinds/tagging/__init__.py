"""Tasks that find labelled spans in bare text."""
