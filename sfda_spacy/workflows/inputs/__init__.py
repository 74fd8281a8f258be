"""What several commands read beside their text: labels, mentions and samples."""
