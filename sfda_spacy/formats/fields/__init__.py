"""Column names, offsets, labels and dates, as all formats spell them."""
