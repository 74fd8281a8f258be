"""Tasks that give each mention one of a few labels."""
