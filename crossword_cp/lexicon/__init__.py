"""What is known of words, whatever grid they stand in."""
