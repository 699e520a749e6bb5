"""The host's own concerns: the club's name and password, backups, and staying awake."""
