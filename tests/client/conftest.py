from tests.client.home import home  # noqa: F401
