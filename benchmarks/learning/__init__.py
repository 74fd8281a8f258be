"""What adaptation learns without labels and with some, and whether its verdict is true."""
