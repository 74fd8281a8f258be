"""Term lists, which give mentions to the tasks that ask about them."""
