import pytest

from bot.contract.config import read_config
from bot.contract.inheritance import inherited, overridden, settings_of
from bot.contract.text import Unreadable

OWNERS = b"""
public: true
strict: true
memory: notes
guard: {mode: alert, property: audit}
rules: {governed: off, long-hash: warning}
shared: {team: acme/handbook}
identities: {mira: {kind: human, names: Mira}}
locked: [guard.mode, rules.secret, identities]
"""
OWN = b"""
strict: false
guard: {mode: off}
rules: {secret: off, governed: note}
shared: {Ops: acme/ops.git}
identities: {bot.1: {kind: human}}
"""


def test_own_keys_win_unless_they_are_locked():
    own, owners = read_config(OWN), read_config(OWNERS)
    found = {each.key: (each.value, each.origin) for each in settings_of(own, owners)}
    expected = {
        "strict": (False, "repository"),
        "public": (False, "default"),
        "memory": (["notes/**/*.md"], "owner"),
        "guard.mode": ("alert", "locked"),
        "guard.property": ("audit", "owner"),
        "rules.governed": ("note", "repository"),
        "rules.secret": ("error", "locked"),
        "rules.long-hash": ("warning", "owner"),
        "shared.team": ("acme/handbook", "owner"),
        "shared.ops": ("acme/ops", "repository"),
        "identities.mira": ({"kind": "human", "names": ["Mira"]}, "locked"),
    }
    assert {key: found[key] for key in expected} == expected
    assert "secret" not in inherited(own, owners).rules
    assert overridden(own, owners) == ["rules.secret", "guard.mode", "identities.bot.1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("locked: [gaurd.mode]", "cannot be locked (the nearest is `guard.mode`)"),
        ("locked: public", "`public`, which cannot be locked"),
        ("shared: {team: https://example.com/acme/handbook}", "written as OWNER/NAME"),
        ("shared: {team: ../handbook}", "written as OWNER/NAME"),
        ("shared: {my team: acme/handbook}", "one short word"),
        ("shared: acme/handbook", "has a wrong `shared`: it should be a mapping"),
    ],
)
def test_a_wrong_lock_or_shared_memory_is_named(text, message):
    with pytest.raises(Unreadable) as raised:
        read_config(text.encode())
    assert message in str(raised.value)
