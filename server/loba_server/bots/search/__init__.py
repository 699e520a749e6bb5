"""What a hand can play, and what is known of the other cards."""
