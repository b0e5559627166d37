import pytest

from bot.contract.commands import Command, read_commands
from bot.contract.handoff import SECTIONS, is_handoff, read_handoff
from tests.support.checking import handoff_faults, handoff_findings
from tests.support.samples import fake_token, handoff, record


@pytest.mark.parametrize(
    "heading",
    [
        "# Evidence",
        "###### EVIDENCE:",
        "**Evidence**",
        "**Evidence:**",
        "__Sources__:",
        "## 2. References",
        "## 🔍 Verification",
        "## :mag: Evidence (links)",
        "## Evidence — what I ran",
        "Evidence\n---",
        "## **Evidence**",
    ],
)
def test_a_section_as_people_head_it(heading):
    assert handoff_faults(handoff().replace("### Evidence", heading).replace("\n", "\r\n")) == []


def test_another_heading_belongs_to_its_section():
    assert handoff_faults(handoff(evidence="It ran.\n\n### Logs\n\nrun 123456")) == []


def test_a_heading_in_a_fence_starts_nothing():
    body = handoff(visibility=None, state="```\n### Visibility\npublic\n```")
    assert handoff_faults(body) == [("missing-field", "Visibility")]


@pytest.mark.parametrize(
    "empty", [None, "_No response_", "<!-- say what you did -->", "```text\n\n```", "- TBD\n- ..."]
)
def test_with_only_hints_every_section_is_missing(empty):
    body = empty and "".join(f"### {name}\n\n{empty}\n\n" for name in SECTIONS)
    faults = handoff_faults(body)
    assert {field for _, field in faults} == set(SECTIONS)
    assert all(rule.startswith("missing-") for rule, _ in faults)


def test_typed_out_line_breaks_are_one_finding():
    [finding] = handoff_findings(handoff(uncertainty=None).replace("\n", "\\n"))
    assert "`\\n` typed out" in finding.message


@pytest.mark.parametrize(
    ("answer", "visibility"),
    [
        ("Public.", "public"),
        ("- [ ] private\n- [x] public", "public"),
        ("public\n\n---\nFiled by a script", "public"),
        ("public\n\n### Visibility\n\nprivate", "private"),
        ("private\n\n### Visibility\n\npublic", "private"),
        ("public\n\n### Visibility\n\ninternal", "private"),
        ("public\n\n### Visibility\n\n**Public**", "public"),
        ("Private (it names a customer)", "private"),
        ("**private** — internal only", "private"),
        ("private, or public", None),
        ("public (after the launch)", None),
        ("public or private", None),
        ("None", None),
    ],
)
def test_visibility(answer, visibility):
    assert read_handoff(handoff(visibility=answer)).visibility == visibility


def test_a_dropdown_left_alone_is_missing_and_not_invalid():
    assert handoff_faults(handoff(visibility="None")) == [("missing-field", "Visibility")]


def test_evidence_is_a_pin_or_a_declared_opinion():
    assert handoff_faults(handoff(evidence="I looked.")) == [("missing-sources", "Evidence")]
    assert handoff_faults(handoff(evidence="None.")) == [("opinion", "Evidence")]
    assert handoff_faults(handoff(evidence="See D-31."), memory=record()) == []
    assert handoff_faults(handoff(evidence="commit " + "9c41d7a0" * 5)) == []


def test_decisions_are_ids_and_an_unknown_one_is_only_a_warning():
    assert handoff_faults(handoff(decisions="- D-31: we store UTF-8 in S3"), memory=record()) == []
    [unknown] = handoff_findings(handoff(decisions="D-31 supersedes D-17"), memory=record())
    assert (unknown.rule, unknown.level, "`D-17`" in unknown.message) == (
        "unknown-reference",
        "warning",
        True,
    )
    assert [rule for rule, _ in handoff_faults(handoff(decisions="We chose it."))] == [
        "invalid-field"
    ]


@pytest.mark.parametrize(
    "answer",
    [
        "None — nothing was decided.",
        "None this session.",
        "**None** (only a refactoring)",
        "No new decisions.",
        "- Recorded: none\n- Superseded: none",
        "- D-31: backups go to S3, R2, and EC2",
        "D-31 (PR-88), which cuts p99 in Q3",
        "D-31\n\nUTF-8 is now assumed, as with GPT-4.",
    ],
)
def test_decisions_as_agents_write_them(answer):
    memory = record() + record("P-1", kind="proposal") + record("Q-1", kind="open-question")
    assert handoff_faults(handoff(decisions=answer), memory=memory) == []


@pytest.mark.parametrize("answer", ["D99", "D-31, F7", "- ADR-7: use it", "None. D-99 is replaced"])
def test_a_decision_that_is_not_on_record(answer):
    faults = handoff_faults(handoff(decisions=answer), memory=record())
    assert [rule for rule, _ in faults] == ["unknown-reference"]


@pytest.mark.parametrize("line", ["**Session ID:** s-1", "- Session id: s-1", "## Session id: s-1"])
def test_a_label_is_no_section_and_the_finding_says_so(line):
    [finding] = handoff_findings(f"{line}\n\n{handoff(session=None)}")
    assert (finding.rule, "shares a line" in finding.message) == ("missing-field", True)


def test_an_opinion_may_say_why():
    assert handoff_faults(handoff(evidence="None (a hunch)")) == [("opinion", "Evidence")]


def test_a_secret_is_found_and_not_repeated():
    [finding] = handoff_findings(handoff(state=f"The token is {fake_token()}"))
    assert (finding.rule, finding.line) == ("secret", 3)
    assert fake_token() not in str(finding)


@pytest.mark.parametrize(
    ("title", "labels", "body", "here", "elsewhere"),
    [
        ("Anything", [], handoff(), True, True),
        ("Anything", [], handoff().replace("### State", "### Status"), False, False),
        ("Anything", ["Handoff"], "", True, False),
        ("Handoff: checkout", [], "", True, False),
        ("[Agent handoff] checkout", [], "", True, False),
        ("session HANDOFF - checkout", [], "", True, False),
        ("Handoff", [], "", True, False),
        ("Handoff digest 2024-03", [], "", False, False),
        ("Handoff: x", ["not-handoff"], handoff(visibility="public"), False, False),
        ("Handoff: x", ["not-handoff"], handoff(), True, True),
    ],
)
def test_what_is_a_handoff(title, labels, body, here, elsewhere):
    assert [
        is_handoff(read_handoff(body), title, labels, label="handoff", uses_contract=uses)
        for uses in (True, False)
    ] == [here, elsewhere]


@pytest.mark.parametrize(
    "body",
    [
        "> /onrecord audit",
        "> quoted\n/onrecord audit",
        "```\n/onrecord audit\n```",
        "try /onrecord audit",
        "`/onrecord audit`",
        "<!--\n/onrecord audit\n-->",
        "/onrecords audit",
    ],
)
def test_what_is_no_command(body):
    assert read_commands(body) == []


def test_a_command_and_its_reason():
    assert read_commands("Fine.\r\n/onrecord accept `AB12` it held a token\r\n") == [
        Command("accept", "ab12", True)
    ]
    assert read_commands("/onrecord accept ab12 REASON") == [Command("accept", "ab12", False)]


@pytest.mark.parametrize(
    ("section", "heading"),
    [
        ("State", "Current State Summary"),
        ("State", "Where we are"),
        ("Next steps", "Immediate Next Steps"),
        ("Next steps", "Open follow-ups"),
        ("Next steps", "What's left"),
        ("Decisions recorded or superseded", "Decisions already made"),
        ("Open uncertainty", "Open questions and risks"),
    ],
)
def test_a_heading_in_similar_words_stands_in_for_an_absent_section(section, heading):
    assert handoff_faults(handoff().replace(f"### {section}\n", f"## {heading}\n")) == []
    both = read_handoff(f"## {section}\n\nOne.\n\n## Visibility\n\n## {heading}\n\nTwo.")
    assert both.text(section) == "One."


@pytest.mark.parametrize("later", ["## Tasks left", "### Appendix"])
def test_a_section_under_a_bold_line_ends_at_the_next_heading(later):
    found = read_handoff(f"**Verification:**\n\nPR 4\n\n{later}\n\nWrite src/new.py")
    assert list(map(str, found.pins)) == ["PR 4"]


@pytest.mark.parametrize("text", ["- [ ]", "- [ ] \n* [ ] TODO", "1.\n2. [ ]"])
def test_empty_checkboxes_are_no_next_steps(text):
    assert read_handoff(f"## Next steps\n\n{text}").text("Next steps") == ""
    assert read_handoff(f"## Next steps\n\n{text}\n- [ ] Ship").text("Next steps")


@pytest.mark.parametrize(
    ("evidence", "pins"),
    [
        ('<img width="9" alt="a b.png" src="https://example.com/a" />', ["https://example.com/a"]),
        ("<img src=/attachments/a1>", ["/attachments/a1"]),
        ("Merged in !2, and team/shop!3.", ["PR 2", "team/shop!3"]),
        ("It works!2 times, as x !=2", []),
    ],
)
def test_a_pasted_image_and_a_gitea_pull_request_are_pins(evidence, pins):
    assert list(map(str, read_handoff(f"## Evidence\n\n{evidence}").pins)) == pins
