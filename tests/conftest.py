from hypothesis import HealthCheck, settings

from tests.support.release import release, unpacked  # noqa: F401

# The same examples on every run and machine, and no example database.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
