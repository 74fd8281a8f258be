"""Term lists, and their matches in text."""
