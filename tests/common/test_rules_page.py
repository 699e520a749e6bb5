"""docs/rules.md says what the code does."""

from pathlib import Path

import pytest

from loba_common.rules import OPTIONS
from tests.support.positions import ARGENTINA, BASIC

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("option", "allowed"), OPTIONS.items(), ids=OPTIONS)
def test_every_option_has_a_row_with_its_values_and_presets(option, allowed):
    values = f"{allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else ", ".join(allowed)
    row = f"| {option} | {values} | {getattr(BASIC, option)} | {getattr(ARGENTINA, option)} |"
    assert row in PAGE.replace("`", "")
