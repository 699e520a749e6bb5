"""Who the player is: their name, PIN and devices, and those who wait to be confirmed."""
