import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from bot.contract.config import read_config
from bot.contract.text import Unreadable
from scripts.reference import DOCS, pages
from scripts.schema import config_schema

SCHEMA = Draft7Validator(config_schema())
KEYS = (
    *("memory", "strict", "rules", "unexamined_after_days", "handoff", "guard", "digest", "index"),
    *("rules.secret", "handoff.label", "guard.mode", "guard.property"),
    *("digest.enabled", "digest.timezone", "index.reinforced_min"),
)
VALUES = (
    *(None, True, False, 0, 1, 7, 7.0, 1.0, {}, ["notes/", "a.md"], "notes", "UTC"),
    *("off", " Off ", "ERROR", "Alert", "Yes", "n", "true", "0", "90", " 90 ", "1_000", "+7.00"),
)


def test_the_generated_pages_are_current():
    stale = [name for name, text in pages().items() if (DOCS / name).read_text("utf-8") != text]
    assert not stale, "Run `make docs`."


def nested(key, value):
    section, _, name = key.rpartition(".")
    return {section: {name: value}} if section else {name: value}


def is_read(config):
    try:
        return bool(read_config(json.dumps(config).encode()))
    except Unreadable:
        return False


@pytest.mark.parametrize("key", KEYS)
def test_the_schema_accepts_each_spelling_that_the_reader_does(key):
    accepted = [config for value in VALUES if is_read(config := nested(key, value))]
    assert accepted
    assert [config for config in accepted if not SCHEMA.is_valid(config)] == []


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.sampled_from(KEYS), st.text("0123456789+-._ eEoOfFnN", max_size=4) | st.integers(-2, 2))
def test_and_whatever_else_it_does(key, value):
    config = nested(key, value)
    assert SCHEMA.is_valid(config) or not is_read(config)


def test_it_is_a_schema_and_takes_an_empty_file():
    Draft7Validator.check_schema(SCHEMA.schema)
    assert SCHEMA.is_valid(None)


@pytest.mark.parametrize(
    "text",
    [
        "gaurd: {}",
        "guard: {mode: revret}",
        "guard: {mode: on}",
        "digest: {zone: UTC}",
        "rules: {no-such-rule: error}",
        "rules: {secret: loud}",
        "rules: {secret: }",
        "memory: []",
        "strict: perhaps",
        "unexamined_after_days: -1",
        "[]",
    ],
)
def test_both_refuse_a_slip(text):
    config = yaml.safe_load(text)
    assert (is_read(config), SCHEMA.is_valid(config)) == (False, False)
