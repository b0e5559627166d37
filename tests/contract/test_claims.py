import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.contract.claims import as_prose

ACTIVE = ["@org", "#1", "<b>", "*a*", "[a](b)", "www.a.bc", ":x:", "GH-1", "9c41d7a", "$a$", "&lt;"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("A request is tried 2.5 times.", "“A request is tried 2.5 times.”"),
        ("Ask @mira, as D-2 says.", "“Ask `@mira`, as `D-2` says.”"),
        ("Call `next number` in src/a.py.", "“Call `next number` in `src/a.py`.”"),
        ("<img src=x>", "`<img src=x>`"),
        ("請求書は連番", "“請求書は連番”"),
    ],
)
def test_only_the_words_that_a_forge_would_act_on_are_code(text, shown):
    assert as_prose(text) == shown


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*ACTIVE, *"`\\.:!()\n\t", "``", " ", " ", " word "]), max_size=9))
def test_nothing_active_stands_outside_a_code_span(parts):
    events = list(pyromark.events(f"Said {as_prose(''.join(parts), 30)} here"))[1:-1]
    assert {name for event in events for name in event} <= {"Text", "Code"}
    prose = "".join(event.get("Text", "") for event in events)
    assert not [each for each in [*ACTIVE, "`", "\\"] if each in prose]
