"""Opening, finding and telling apart files, whatever they hold."""
