"""The processes in which the bots and the coach think."""
