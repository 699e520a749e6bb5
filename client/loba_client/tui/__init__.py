"""The full-screen client: it binds keys and clicks to the model's actions, and draws."""
