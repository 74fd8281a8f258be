"""What every layer shares: records, tasks, text, registries and errors."""
