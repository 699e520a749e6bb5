"""Who somebody is: people, their devices, their connections, bans and mutes."""
