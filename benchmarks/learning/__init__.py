"""What adaptation learns without labels, and whether its verdict is true."""
