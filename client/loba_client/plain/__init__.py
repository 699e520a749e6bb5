"""The line-by-line client, for screen readers, dumb terminals and pipes."""
