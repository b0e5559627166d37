from bot.audit.records import in_memory, in_text
from bot.contract.limits import MAX_BLOCK_MARKUP
from tests.support.samples import record

DENSE = record(statement="> " * (MAX_BLOCK_MARKUP + 1))


def kinds(located):
    return [detection.kind for detection, _ in located]


def test_text_that_the_parser_gives_up_on_is_not_clear():
    assert kinds(in_memory(DENSE)) == ["unreadable-file"]
    assert kinds(in_text(DENSE, fences_count=True)) == ["unread"]


def test_a_record_under_more_wrappings_than_are_undone_is_not_clear():
    text = record()
    for length in range(3, 10):
        text = f"{'`' * length}\n{text}{'`' * length}\n"
    assert kinds(in_text(text, fences_count=True)) == ["unread"]
