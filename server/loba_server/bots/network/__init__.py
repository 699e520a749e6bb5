"""The small network that forecasts a hand's end, and its inputs."""
