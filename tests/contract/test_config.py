import pytest

from bot.contract.config import Config, read_config
from bot.contract.paths import is_memory_path
from bot.contract.text import Unreadable

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    "text", ["", "# nothing yet\n", "\ufeffstrict: no\r\n", "rules:\nguard:\n"]
)
def test_these_are_the_defaults(text):
    assert read_config(text.encode()) == Config()


def test_a_bare_off_is_off():
    config = read_config(b"rules: {opinion: off}\nguard: {mode: off}\n")
    assert (config.rules, config.guard.mode) == ({"opinion": "off"}, "off")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stict: true", "has the unknown key `stict` (the nearest is `strict`)"),
        ("guard: {mod: alert}", "has the unknown key `guard.mod` (the nearest is `mode`)"),
        (
            "rules: {opinon: off}",
            "has a wrong `rules.opinon`: it is not a rule (the nearest is `opinion`)",
        ),
        ("guard: {mode: on}", "has a wrong `guard.mode`: it should be 'revert', 'alert' or 'off'"),
        (
            "digest: {timezone: Mars}",
            "has a wrong `digest.timezone`: it is not a time zone such as `Europe/Berlin`",
        ),
        ("memory: ../notes", "has a wrong `memory`: it should be a path inside the repository"),
        ("- strict", "should be a mapping of keys to values"),
        ("strict: true\nstrict: false", "has the key `strict` a second time at line 2"),
        (
            "guard:\n\tmode: off",
            "is not valid YAML at line 2: it has a tab, where YAML takes only spaces",
        ),
        ("strict: !!python/name:os.system", "is not valid YAML at line 1"),
        (BOMB, "has more than 20,000 values, counting its aliases"),
        ("a: &a [*a]", "has more than 20,000 values, counting its aliases"),
        ("[" * 5000, "is nested more than 30 deep"),
        ("#" * 70_000, "is larger than 64 KiB"),
    ],
    ids=range(14),
)
def test_a_broken_config_names_the_cause(text, message):
    with pytest.raises(Unreadable) as refusal:
        read_config(text.encode())
    assert str(refusal.value) == message


@pytest.mark.parametrize("written", ["notes", "./notes/", "[/notes/**/*.md]", "'notes\\**\\*.md'"])
def test_memory_paths_as_people_write_them(written):
    patterns = read_config(f"memory: {written}".encode()).memory
    paths = ["notes/a.md", "notes/x/y/b.md", "notes/README.md", "notes/a.txt", "x/notes/a.md"]
    assert [path for path in paths if is_memory_path(path, patterns)] == paths[:2]


@pytest.mark.parametrize("tag", ["bool", "timestamp", "int"])
def test_a_value_that_does_not_fit_its_tag(tag):
    with pytest.raises(Unreadable, match="is not valid YAML"):
        read_config(f"strict: !!{tag} maybe".encode())
