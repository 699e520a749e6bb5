"""From the command line to a server: solo, hosted, or somebody else's."""
