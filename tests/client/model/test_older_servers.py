"""A new client offers only what its server has."""

import pytest

from loba_client.model.table_form import TableForm
from loba_common import Refusal
from loba_common.rules import OPTIONS
from loba_protocol.features import _FIRST_OPTIONS, FEATURES
from loba_protocol.messages import Welcome


def form_for(features):
    return TableForm(Welcome(protocol=1, name="Ana", token="t", features=features))


@pytest.mark.parametrize(("features", "options"), [((), _FIRST_OPTIONS), (FEATURES, OPTIONS)])
def test_the_form_shows_and_sends_the_options_that_the_server_knows(features, options):
    form = form_for(features)
    assert set(form.request().rules) == set(options)
    assert set(form.more_fields) & set(OPTIONS) == set(options) - {"max_hands", "stake"}


def test_an_option_that_the_server_lacks_cannot_be_typed():
    with pytest.raises(Refusal, match="server_too_old"):
        form_for(()).set("joker_swap", "yes")
