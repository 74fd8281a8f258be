"""Writing files so that a crash leaves nothing half done."""
