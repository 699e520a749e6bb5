from tests.support.home import home  # noqa: F401
