"""The experiments of Naik's thesis (2022), at a size for one core."""
