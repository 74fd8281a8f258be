"""One folder for each task. Nothing outside a folder knows its task's name."""
