"""What tasks of one shape share."""
