"""The examples that the reference prints are true."""

from dataclasses import replace
from datetime import date

import pytest

from bot.audit.records import in_text
from bot.contract.change import Change
from bot.contract.checker import check_change, check_memory
from bot.contract.config import Config, read_config
from bot.contract.paths import CONFIG_PATH
from bot.contract.rules import RULES
from bot.contract.rules.subjects import Facts
from bot.contract.text import Unreadable
from tests.support.checking import memory_of


def findings_of(example, config):
    facts = Facts(**{"today": date(2026, 11, 4), **example.facts})
    data = example.text.encode(example.encoding)
    if example.path == CONFIG_PATH:
        try:
            read_config(data)
        except Unreadable as error:
            facts = replace(facts, config_problem=(str(error), ""))
    elif example.path:
        facts = replace(facts, changed_files={example.path: data})
    memory = memory_of("" if example.path else data)

    def verify(pins):
        return dict.fromkeys(pins, example.status)

    if example.before is None and not example.path:
        return check_memory(memory, config, facts, verify).findings
    before = memory_of(example.before or "")
    return check_change(Change(before, memory, before), config, facts, verify).findings


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_bad_example_is_reported_and_the_good_one_is_clean(rule):
    assert (rule.name, rule.level) in [(f.rule, f.level) for f in findings_of(rule.bad, Config())]
    assert findings_of(rule.good, Config()) == []


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_audit_takes_no_message_or_remedy_for_a_record(rule):
    for finding in findings_of(rule.bad, Config()):
        posted = "\n  - ".join([f"- {finding.message}", *finding.steps])
        assert list(in_text(posted, fences_count=True)) == []


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_config_sets_any_rules_level(rule):
    def levels(**config):
        return {f.level for f in findings_of(rule.bad, Config(**config)) if f.rule == rule.name}

    assert levels(rules={rule.name: "off"}) == set()
    assert levels(rules={rule.name: "note"}, strict=True) == {"note"}
    assert levels(strict=True) == {"error" if rule.is_gap else rule.level}


def test_strict_is_about_gaps_alone():
    assert {name for name, rule in RULES.items() if rule.is_gap} == {
        *("missing-sources", "missing-uncertainty", "missing-field"),
        *("invalid-field", "legacy-entry", "opinion"),
    }
