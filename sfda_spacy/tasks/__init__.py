"""What each task asks of a model, and how answers become annotations."""
