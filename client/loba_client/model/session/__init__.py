"""What the server has said, and the way to say something to it."""
