"""The audit finds a record in any spelling and wrapping, and the prefilter hides nothing from it."""

import re
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from bot.audit import prefilter
from bot.contract.file_tags import private_tag
from tests.support.samples import handoff, record
from tests.support.spellings import seeded, spellings
from tests.support.wrappings import CONVERSIONS, WRAPPINGS, in_a_comment, in_a_file

FORMS = {"as it is": lambda text: text} | WRAPPINGS | CONVERSIONS
few = settings(seeded, max_examples=20, phases=[Phase.generate])


def alone(visibility):
    # A byte order mark stands only at the start of a file, not behind a wrapping's margin.
    return spellings(visibility, followed_by="").map(lambda text: text.lstrip("\ufeff") + "\n")


@contextmanager
def passing_everything():
    with patch.object(prefilter, "_signs_in", lambda data: set(prefilter._SIGNS)):
        yield


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@few
@given(alone("private") | alone(None))
def test_a_private_record_is_found_in_any_spelling(form, text):
    written = form(text)
    assert prefilter.is_worth_reading(written if isinstance(written, bytes) else written.encode())
    assert {found.kind for found in in_a_file(written)} & {"record", "malformed-record"}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@settings(few, max_examples=8)
@given(alone("public"))
def test_a_public_record_is_no_item_in_any_spelling(form, text):
    # A rendered page runs a field into a statement right below it, and then no longer says public.
    assume(not re.search(r"(?i)public\S*[ \xa0\r]*\nShould", text))
    assert in_a_file(form(text)) == []


LINES = [
    *record().splitlines(keepends=True),
    *handoff().splitlines(keepends=True),
    *("## 2024-03-04 | Fact | F-1 | current\n", "2024-03-04 - proposal - P - withdrawn\n---\n"),
    *("## 2024-03-04 · decision\n", "### 4 Mar 2024 • open question • Q-1\n", "## disputed | 2024-03-04\n"),
    *("**Visibility**: `private`\n", "- Evidence date: 2024-03-04\n", "- rights assumed: member\n"),
    *("**Next steps**\n", "Visibility: private\n", "## State\n", "- [x] private\n", "- [ ] public\n"),
    '{"id": "D-1", "recorded_at": "2024-03-04", "visibility": "private", "statement": "So."}\n',
    private_tag(["D-1"]),
    *("```\n", "> ", "    ", "<!--", "-->", "\u200b", "\u00a0", "<p>", "<h2>", "\\n"),
]  # fmt: skip
WHOLE = st.sampled_from([record(), handoff()]).map(lambda text: text.splitlines(keepends=True))


@st.composite
def spoiled(draw):
    """Take a record or a handoff, drop some of its lines and put others in."""
    lines = [line for line in draw(WHOLE) if draw(st.integers(0, 3))]
    for line in draw(st.lists(st.sampled_from(LINES), max_size=6)):
        lines.insert(draw(st.integers(0, len(lines))), line)
    return "".join(lines)


@settings(few, max_examples=600)
@given(spoiled(), st.sampled_from(list(FORMS.values())))
def test_the_readers_find_no_more_without_the_prefilter(text, form):
    def private():
        return [found for found in in_a_file(form(text)) + in_a_comment(text) if found.is_private]

    found = private()
    with passing_everything():
        assert private() == found
