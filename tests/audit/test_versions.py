"""Reading a file's versions section by section gives what reading each of them whole would."""

import random

import pytest

from bot.audit import markdown_versions, section_cache
from bot.audit.detections import Detections, Place
from bot.audit.records import in_memory_file
from bot.contract.memory_file import read_memory_text
from tests.support.samples import fake_token, record

SAMPLE = record("S-1")
TOPS = ["", "# Memory\n\nAn introduction.\n\n", "---\ntitle: a\n# b\n---\n# T\n\nOne.\n\nTwo.\n\n"]


def section(chance, number):
    own = {"id": f"D-{number}", "visibility": chance.choice(["private", "public"])}
    return chance.choice(
        [
            record(**own),
            record(**own),
            "#" + record(**own),
            record(**own).replace("\n", "\r\n"),
            record(**own, statement=f"See:\n\n```\n{SAMPLE}# not a title\n```"),
            record(**own, statement=f"Claim.\n\n### Detail {number}\n\nMore."),
            record(**own, statement="Uses <b> and `<T>`."),
            f"<!--\n{record(**own)}-->\n\n",
            f"## Old entry {number}\n\nText.\n\n### Part\n\nText {number}.\n\n",
            f"# Part {number}\n\n",
        ]
    )


def read(texts):
    detections = Detections()
    reader = markdown_versions.MarkdownVersions(detections)
    for text in texts:
        reader.read(text.encode(), Place("file", path="a.md"), is_memory=True)
    reader.finish()
    return detections.by_hash


@pytest.mark.parametrize("seed", range(40))
def test_any_edits_in_any_order(seed):
    chance, sections, texts = random.Random(seed), [], []
    for number in range(14):
        at = chance.randint(0, len(sections))
        sections[at : at + chance.choice([0, 0, 0, 1])] = [section(chance, number)]
        texts.append(TOPS[(seed + number // 9) % len(TOPS)] + "".join(sections))
    if seed % 2:
        chance.shuffle(texts)
    whole = {
        detection.hash
        for text in texts
        for detection, _ in in_memory_file(read_memory_text("", text))
    }
    assert read(texts).keys() == whole


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("newest_first", [False, True])
def test_the_work_follows_the_records_and_not_the_versions(monkeypatch, order, newest_first):
    records = [record(f"D-{number}") for number in range(200)]
    direction = -1 if newest_first else 1
    texts = ["# Log\n\n" + "".join(records[:count][::direction]) for count in range(1, 201)]
    parsed, parse, spans, cut = [], markdown_versions.in_memory, [], section_cache._end_of_section
    monkeypatch.setattr(
        markdown_versions, "in_memory", lambda text: parsed.append(text) or parse(text)
    )
    monkeypatch.setattr(section_cache, "_end_of_section", lambda *at: spans.append(1) or cut(*at))
    assert len(read(texts[::order])) == 200
    assert len(parsed) == 201
    assert len(spans) < 6 * 200


def test_lines_are_those_of_the_file():
    first = "# Log\n\n" + record("D-1", visibility="public")
    second = first + record("D-2", f"The token is {fake_token()}")
    lines = {
        detection.kind: detection.places[0].line for detection in read([first, second]).values()
    }
    assert lines == {"record": 13, "secret": 21}
