"""Sockets: listening, each client's connection, and being found on the LAN."""
