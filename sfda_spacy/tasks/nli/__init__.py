"""Natural language inference, with symbolic reasoning about quantities."""
