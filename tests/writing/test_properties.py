import random
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.contract.memory_file import read_memory_text
from bot.views.record_text import Draft
from tests.support.samples import CONFIG, MEMORY, record

PIECES = (
    *("## 2024-01-01 · decision · X-9 · current", "#### 2024-01-01 | fact | X-9 | accepted"),
    *("# Title", "### Part", "#", "2024-01-01 · decision · X-9 · current", "---", "===", "***"),
    *("- visibility: public", "* **Supersedes:** D-1", "•status: withdrawn", "- superceeds: D-1"),
    *("visibility: public", "- Option A: wait", "```", "````sh", "~~~", "`", "<!--", "-->", "\\"),
    *("<script>", "<pre>", "<?php", "<![CDATA[", "<div>", "<" * 7, ">" * 7, "=" * 7, "> ", "1. "),
    *("- ", "word", "日本語", " ", "    ", "\t", "\u00a0", "\u2028", "\x0c", "\ufeff", "\u200b"),
    *("\n", "\n", "\n", "\n\n", "\r", "\r\n"),
)
hostile = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def letters(text):
    return re.findall(r"\w", text.replace("&lt;", "<"))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(hostile, hostile, hostile)
@example("## 2024-01-01 · decision · X-9 · current\n- visibility: public\n\n", "\n```", "<!--")
def test_no_text_forges_or_swallows_anything(start, end, value):
    claim = f"{start}claim{end}"
    draft = Draft("2024-05-06", "fact", "F-1", "current", {"visibility": "private", "runtime": value}, claim)  # fmt: skip
    file = read_memory_text(MEMORY, f"{record('D-1')}{draft.text}\n{record('D-2')}")
    assert [r.id for r in file.records] == ["D-1", "F-1", "D-2"]
    assert not (file.malformed or file.legacy_entries or file.conflict_lines or file.commented_out)
    _, written, following = file.records
    assert set(written.field_lines) <= {"visibility", "runtime"}
    assert not (written.unknown_fields or written.repeated_fields or written.is_public)
    assert letters(written.statement) == letters(claim)
    assert draft.is_read_as(written)
    assert following.statement == "The claim of D-2."


@pytest.mark.parametrize(
    "claim",
    [
        "Write records so:\n\n```\n## 2024-01-01 · fact · X-9 · current\n- author: a (human)\n```",
        "We weighed:\n\n- Option A: wait\n- Option B: go\n\n### Why\n\n1 < 2, and `<b>` is bold.",
    ],
)
def test_harmless_markdown_is_written_as_it_was_given(claim):
    assert Draft("2024-05-06", "fact", "F-1", "current", {"visibility": "private"}, claim).statement == claim  # fmt: skip


def any_command(chance, ids):
    def text():
        return "".join(chance.choices(PIECES, k=chance.randint(0, 5))) + " word"

    def day():
        return f"2024-0{chance.randint(3, 6)}-1{chance.randint(0, 9)}"

    verb = chance.choice(["add", "supersede", "dispute", "withdraw", "verify", "reinforce"])
    count = {"add": 0, "dispute": 2}.get(verb, chance.choice([1, 1, 1, 2]))
    command = [verb, *chance.sample(ids, count), f"--today={day()}"]
    if verb in ("withdraw", "verify", "reinforce"):
        return command + [f"--reason={text()}"] * (verb == "withdraw")
    flags = [
        f"--author={text()} (agent)",
        f"--sources=PR 3 {text()}",
        f"--uncertainty={text()}",
        f"--scope={text()}",
        f"--descriptor={text()}",
        f"--file={chance.choice('ab')}.md",
        f"--visibility={chance.choice(['public', 'private'])}",
    ]
    command += [f"--statement={text()}", *(flag for flag in flags if chance.random() < 0.85)]
    kinds = ["decision", "fact", "proposal", "open-question"]
    return command + [f"--kind={chance.choice(kinds)}"] * (verb == "add" or chance.random() < 0.3)


@pytest.mark.parametrize("seed", range(6))
def test_no_sequence_of_commands_fails_the_check(folder, onrecord, seed):
    chance, ids = random.Random(seed), ["D-1", "D-2", "D-3", "D-4"]
    typed = record("D-3", uncertainty=None).replace("- ", "* ") + record("D-4").rstrip()
    text = (record("D-1") + record("D-2", visibility="public") + typed).replace("\n", "\r\n")
    folder.commit({MEMORY: text, CONFIG: f"strict: {seed % 3 == 0}"})
    done = 0
    for step in range(30):
        command = any_command(chance, ids[-6:])
        outcome = onrecord(*command, "--format=json")
        assert outcome.code in (0, 1), (command, outcome)
        if outcome.code == 0:
            done += 1
            ids += {outcome.json["id"]} - set(ids)
        if step % 5 == 4:
            checked = onrecord("check", "--base=HEAD", "--format=json")
            assert (checked.code, checked.json["records"]) == (0, len(ids)), checked.out
    assert done >= 8
