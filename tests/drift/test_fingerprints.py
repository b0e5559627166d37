"""A record that says what its author saw: how that is written, kept, judged and damaged."""

import json
import re
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from bot.contract.fingerprints import Fingerprint
from bot.contract.pins import read_pins
from bot.drift.files import Files, Texts
from bot.drift.pin_states import look_at
from bot.git.objects import blob_id
from tests.drift.test_comparing import SOURCES
from tests.drift.test_in_a_checkout import CLIENT, CODE, RAISED, citing
from tests.support.samples import MEMORY, record

AGENT = ("--author", "build-agent (agent)")


@pytest.fixture
def add(onrecord):
    def add(sources=f"{CLIENT}#retry", scope="path src/"):
        claim = ("--statement", "Retries are capped at 5.", "--uncertainty", "none")
        cited = ("--sources", sources, "--scope", scope)
        added = onrecord("add", "--kind=fact", *AGENT, *claim, *cited, "--file", MEMORY)
        assert added.code == 0, added.err

    return add


@pytest.fixture
def project(folder, add):
    folder.commit({CLIENT: CODE})
    add()
    folder.commit({})
    return folder


@pytest.fixture
def states(onrecord):
    def states():
        found = onrecord("drift", "--format=json").json["records"]
        return [pin["state"] for each in found for pin in each["pins"]]

    return states


@pytest.fixture
def findings(onrecord):
    def findings(*more):
        found = onrecord("check", "--format=json", *(more or ["--base=main"])).json["findings"]
        return {f["rule"]: f["message"] for f in found if f["rule"] != "governed"}

    return findings


def edit(folder, pattern, new):
    text = (folder.root / MEMORY).read_text()
    assert re.search(pattern, text)
    folder.write({MEMORY: re.sub(pattern, new, text)})


def test_the_hashes_of_version_1_never_change():
    """If a parser's upgrade changes one, every record that users have stored would drift."""
    written = []
    for cited, source in SOURCES.items():
        [pin], data = read_pins(cited), source.encode()
        texts = Texts(lambda blobs, data=data: dict.fromkeys(blobs, data), 0)
        for each in (pin, read_pins(f"./{pin.name}")[0]):
            seen = look_at(each, Files({pin.name: blob_id(data)}), texts)
            written.append(str(Fingerprint.of({each: seen})))
    assert written == snapshot(
        [
            "v1 a.py#Client.retry (srxtgkqg-rmztjjtg-rj)",
            "v1 a.py (srxtgkqg-rpnytgtw-vm)",
            "v1 a.py#CAP (kpvhvmqs-yjsgjtyp-tv)",
            "v1 a.py (kpvhvmqs-rksjztxv-vg)",
            "v1 a.js#Client.retry (gpthzttv-skptpgwp-jz)",
            "v1 a.js (gpthzttv-krtrsqmn-vh)",
            "v1 a.js#retry (vvpjpxym-jzyrtsrp-ht #Client.retry)",
            "v1 a.js (vvpjpxym-sggwqzkj-hq)",
            "v1 a.ts#retry (rhrgxqhx-wqvwgsrp-wh)",
            "v1 a.ts (rhrgxqhx-ktmnwsym-yw)",
            "v1 a.ts#Client.retry (tmkkqghy-gtxjmyph-xk)",
            "v1 a.ts (tmkkqghy-tzwsswkx-vx)",
            "v1 a.tsx#Retry (pjmxytjt-vygymqtq-zn)",
            "v1 a.tsx (pjmxytjt-xgvjxjvy-jt)",
            "v1 a.go#Client.Retry (kvmyktjx-tztrtxss-sv)",
            "v1 a.go (kvmyktjx-gnxkwywm-nw)",
            "v1 a.rs#Client::retry (tsxhsvgs-tgrkgsnm-jy)",
            "v1 a.rs (tsxhsvgs-zwmrxymw-mx)",
            "v1 A.java#Client.CAP (gtpxwnvg-wvhhwphn-rp)",
            "v1 A.java (gtpxwnvg-knhzmqjk-mm)",
            "v1 A.cs#Client.Retry (kpttgvzn-zrvhxkpv-vr)",
            "v1 A.cs (kpttgvzn-ghxvspsp-qj)",
            "v1 a.c#retry (qpykjvrx-ptpyjvkx-zp)",
            "v1 a.c (qpykjvrx-kwpxptpr-kn)",
            "v1 a.h#CAP (wyrwmwxm-sgrtmyzv-tk)",
            "v1 a.h (wyrwmwxm-vkvnjjsy-pk)",
            "v1 a.cpp#Client::retry (kzpznzph-wjrkkzts-th)",
            "v1 a.cpp (kzpznzph-nzkrrymj-qy)",
            "v1 a.rb#Client#retry (rxswgxzv-vshkjjnh-ph)",
            "v1 a.rb (rxswgxzv-vprpyzxt-vr)",
            "v1 a.md#retry-policy (sprhqysk-jrrwtnpx-ss #top.retry-policy)",
            "v1 a.md (sprhqysk-gvkqrgrs-yr)",
            "v1 a.yml#client.retry (ypyzxkxz-rszjnwkm-rx)",
            "v1 a.yml (ypyzxkxz-mrxkqytp-jp)",
            "v1 a.json#client.retry (vpyvpgkh-pwntqpzk-zj)",
            "v1 a.json (vpyvpgkh-hyygnynj-kq)",
            "v1 a.toml:2 (pmrpgnjt-yzjxhjqx-sm #client.retry)",
            "v1 a.toml (pmrpgnjt-nzzsnwqt-vj)",
            "v1 a.toml#client.retry (wtkmjvvq-hnxqwppy-kn)",
            "v1 a.toml (wtkmjvvq-tyvxqsyz-vt)",
            "v1 a.toml#client (gyymqkyq-rkppgqnp-jy)",
            "v1 a.toml (gyymqkyq-ssnppnjh-wv)",
            "v1 a.ini:4 (szqkzgyt-wyzqjggk-hm +1)",
            "v1 a.ini (szqkzgyt-wwhsswvw-sv)",
            "v1 b.py#retry (gpwwpnpy-mztgpwsj-xw)",
            "v1 b.py (gpwwpnpy-wzzmgvsq-mq)",
            "v1 b.py#A.retry (kstxpzhq-tpgxphwz-mm)",
            "v1 b.py (kstxpzhq-vjjkgxrw-kz)",
            "v1 b.ts#retry (jphhttgr-rqjppvgj-ns)",
            "v1 b.ts (jphhttgr-jxgvxtkj-hk)",
            "v1 b.go#Retry (zmmwhwmy-sqhhwvqv-ky)",
            "v1 b.go (zmmwhwmy-npzwhnzm-vz)",
            "v1 b.rs#retry (xvpzhtph-wxqjvryy-st)",
            "v1 b.rs (xvpzhtph-mhsxjkkx-qw)",
            "v1 B.java#retry (hyvzrnnj-xryqhzyr-ng #B.retry)",
            "v1 B.java (hyvzrnnj-ykqgwqwk-jx)",
            "v1 B.cs#Retry (qvmvyhzw-kqqznqwx-sk #B.Retry)",
            "v1 B.cs (qvmvyhzw-nrrngrtx-wr)",
            "v1 b.c#retry (tgwgnqvm-snkjxvsp-mj)",
            "v1 b.c (tgwgnqvm-rgqzgvgk-wh)",
            "v1 b.rb#retry_it (szrzpzwz-kjxgwjrz-gh)",
            "v1 b.rb (szrzpzwz-jzrgsxyg-pk)",
            "v1 c.go#Retry (hwqxmxry-ymhrhmgw-qz)",
            "v1 c.go (hwqxmxry-ngphvrrt-mm)",
            "v1 c.rs#retry (pzsqsyyr-kppqnssg-jn)",
            "v1 c.rs (pzsqsyyr-ywwkxrrg-nk)",
            "v1 d.rs#retry (trpmzsrs-kyjnpngn-vk)",
            "v1 d.rs (trpmzsrs-tztnhvqx-jy)",
            "v1 c.tsx#retry (yrxtnmqx-rrvhprrm-kp)",
            "v1 c.tsx (yrxtnmqx-jxvqspnk-zv)",
            "v1 c.ts#retry (kxwygpvy-rrvhprrm-wq)",
            "v1 c.ts (kxwygpvy-kgkpwggz-gh)",
            "v1 c.py#retry (sgmjhrkw-ywmrvxwg-kz)",
            "v1 c.py (sgmjhrkw-gkwytgmn-qn)",
            "v1 a.py:2 (ygsztjpn-svhthypy-rg #retry)",
            "v1 a.py (ygsztjpn-qxppsnps-yw)",
            "v1 a.py:1-2 (sjknhjrh-vgpnrngj-rg +2)",
            "v1 a.py (sjknhjrh-thwtqnmn-wg)",
        ]
    )


@pytest.mark.parametrize("name", ["api_key", "password", "github_token", "heroku_secret"])
def test_it_reads_neither_as_a_commit_nor_as_a_secret(folder, add, findings, name):
    folder.commit({f"src/{name}.py": f"def {name}():\n    return 1\n"})
    add(f"src/{name}.py#{name}, src/{name}.py:2")
    [line] = re.findall(r"- fingerprint: .*", (folder.root / MEMORY).read_text())
    assert {pin.kind for pin in read_pins(line)} == {"path"}
    assert findings("--strict") == {}


@pytest.mark.parametrize(
    ("pattern", "new"),
    [
        (r"\([g-z]{8}-", "(zzzzzzzz-"),
        (r"-[g-z]{8}-", "-zzzzzzzz-"),
        (r"(?m)[g-z]{2}\)$", ""),
        (r"fingerprint: .*", "fingerprint: something else"),
        (r"fingerprint: v1", "fingerprint: v2"),
        (r"#retry \(", "#other ("),
    ],
)
def test_damage_is_named_and_verify_repairs_it(project, onrecord, states, findings, pattern, new):
    edit(project, pattern, new)
    assert "`fingerprint`" in findings("--strict")["invalid-field"]
    assert "record-rewritten" in findings()
    assert states() == ["unknown"]
    project.commit({})
    assert onrecord("verify", "F-1", *AGENT).code == 0
    assert (states(), findings()) == ([], {})


def test_a_hash_is_replaced_only_with_a_later_verified(project, onrecord, findings):
    project.commit({CLIENT: RAISED})
    onrecord("verify", "F-1", *AGENT)
    assert findings() == {}
    edit(project, r"- verified(_by)?: .*\n", "")
    assert "`- verified: …`" in findings()["record-rewritten"]
    edit(project, r"- fingerprint: .*\n", "")
    assert "record-rewritten" in findings()


def test_an_earlier_record_gains_one_only_at_a_verify(folder, onrecord, findings):
    folder.commit({CLIENT: CODE, MEMORY: citing()})
    onrecord("verify", "D-31")
    assert findings() == {} and "- fingerprint: v1 " in (folder.root / MEMORY).read_text()
    edit(folder, r"- verified: .*\n", "")
    assert list(findings()) == ["record-rewritten"]


def test_changing_the_evidence_date_points_to_verified(folder, findings):
    folder.commit({MEMORY: record()})
    folder.write({MEMORY: record(evidence_date="2024-03-01")})
    assert "write `- verified: …`" in findings()["record-rewritten"]


def test_code_that_changes_after_the_record_in_one_change(folder, add, onrecord, findings):
    folder.commit({CLIENT: CODE})
    add()
    assert findings() == {}
    folder.write({CLIENT: RAISED})
    assert list(findings()) == ["evidence-changed"]
    onrecord("verify", "F-1", *AGENT)
    assert findings() == {}


def test_whoever_changes_the_code_and_verifies_is_named(project, onrecord, findings):
    project.write({CLIENT: RAISED})
    onrecord("verify", "F-1", *AGENT)
    assert findings() == snapshot(
        {
            "evidence-verified": "`F-1` says “Retries are capped at 5.” It cites `src/client.py#retry`, which this change alters. `build-agent (agent)` says that the record still holds."
        }
    )
    project.write({CLIENT: CODE.replace("5", "11")})
    assert list(findings()) == ["evidence-changed"]
    project.write({CLIENT: ""})
    assert list(findings()) == ["evidence-gone"]


def test_the_last_verifier_does_not_stay_for_the_next(project, onrecord):
    onrecord("verify", "F-1", "--author=mira", "--author-kind=human")
    assert onrecord("show", "F-1", "--format=json").out.count("mira (human)") == 1
    onrecord("verify", "F-1")
    assert "mira" not in (project.root / MEMORY).read_text()


def test_a_branch_is_told_what_the_base_has_done_to_its_evidence(folder, add, findings):
    folder.commit({CLIENT: CODE})
    folder.git("switch", "--quiet", "--create", "topic")
    add()
    folder.commit({})
    for code, expected in ((CODE.replace("7", "8"), []), (RAISED, ["evidence-changed"])):
        folder.git("switch", "--quiet", "main")
        folder.commit({CLIENT: code})
        folder.git("switch", "--quiet", "topic")
        assert list(findings()) == expected
    assert "Merge the base in first" in findings()["evidence-changed"]


def test_putting_back_what_was_seen_is_no_change(project, findings):
    project.commit({CLIENT: RAISED})
    project.write({CLIENT: CODE})
    assert findings() == {}


@pytest.mark.parametrize("is_fingerprinted", [True, False])
def test_a_change_follows_a_move_that_was_never_fixed(folder, add, findings, is_fingerprinted):
    folder.commit(
        {CLIENT: CODE, "src/b.py": "", **({} if is_fingerprinted else {MEMORY: citing()})}
    )
    if is_fingerprinted:
        add()
        folder.commit({})
    folder.commit({CLIENT: None, "lib/http.py": CODE})
    folder.write({"lib/http.py": CODE.replace("7", "8")})
    assert findings() == {}
    folder.write({"lib/http.py": RAISED})
    assert list(findings()) == ["evidence-changed"]


@pytest.mark.parametrize("sources", [f"{CLIENT}#retry", f"{CLIENT}:6", CLIENT, "client.py#retry"])
@pytest.mark.parametrize(("code", "after_fix"), [(CODE, []), (RAISED, ["changed"])])
def test_a_fixed_path_keeps_its_hash(
    folder, add, onrecord, states, findings, sources, code, after_fix
):
    folder.commit({CLIENT: CODE})
    add(sources, "project billing")
    folder.commit({})
    [hashes] = re.findall(r"\([g-z-]{20}", (folder.root / MEMORY).read_text())
    folder.commit({CLIENT: None, "lib/http.py": code})
    assert states() == (after_fix or ["moved"])
    onrecord("check", "--fix")
    text = (folder.root / MEMORY).read_text()
    assert (text.count("lib/http.py"), hashes in text) == (2, True)
    assert (states(), findings()) == (after_fix, {})


@pytest.mark.parametrize(
    "own", ["class Timeout(Exception): pass\n", "class Timeout(OSError): ...\n"]
)
def test_fix_never_points_at_a_namesake(folder, add, onrecord, states, own):
    folder.commit({CLIENT: "class Timeout(Exception): pass\n" + CODE, "src/b.py": own + RAISED * 3})
    add(f"{CLIENT}#Timeout")
    folder.commit({})
    folder.commit({CLIENT: CODE, "src/b.py": None, "src/c.py": own + RAISED * 3})
    onrecord("check", "--fix")
    assert (states(), folder.git("status", "--porcelain")) == (["gone"], "")


def test_deleting_a_file_in_a_scope_quotes_the_record(folder, findings):
    folder.commit({CLIENT: CODE, MEMORY: citing("PR 1", scope=f"path {CLIENT}")})
    folder.write({CLIENT: None})
    assert "“Retries are capped at 5.” It governs `src/client.py`" in findings()["evidence-gone"]


def test_a_cited_line_is_followed_when_it_is_edited_and_verified(folder, add, onrecord, states):
    lines = [f"grant {name};" for name in "abcdef"]
    folder.commit({"src/a.sql": "\n".join(lines)})
    add("src/a.sql:3")
    folder.commit({})
    lines = ["-- Added.", "-- And more.", *lines]
    for old, new, expected in (
        ("a;", "x;", []),
        ("c;", "y;", ["changed"]),
        ("y;", "z;", ["changed"]),
    ):
        lines = [line.replace(old, new) for line in lines]
        folder.commit({"src/a.sql": "\n".join(lines)})
        assert states() == expected
        onrecord("verify", "F-1")
        folder.commit({})
    assert "-grant z;" not in onrecord("show", "F-1").out
    folder.write({"src/a.sql": "\n".join(lines).replace("z;", "w;")})
    assert "-grant z;\n  +grant w;" in onrecord("show", "F-1").out


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_compares_a_fingerprint_and_fetches_nothing(
    project, onrecord, states, monkeypatch, left_out
):
    project.commit({".oss-oo/memory/by-hand.md": citing("src/client.py#other")})
    project.commit({".oss-oo/memory/by-hand.md": "# Title\n" + citing("src/client.py#other")})
    project.commit({CLIENT: RAISED})
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "--quiet", f"--filter={left_out}", project.root.as_uri(), "../partial")
    monkeypatch.chdir("../partial")
    packs = sorted(Path(".git/objects/pack").iterdir())
    assert states() == ["changed", "unknown"]
    assert sorted(Path(".git/objects/pack").iterdir()) == packs


def test_an_export_has_no_hash_of_a_source_that_it_drops(folder, onrecord):
    private = record("D-1", source_file="docs/quokka.md")
    folder.commit({CLIENT: CODE, "docs/quokka.md": "# Plan\n", MEMORY: private})
    cited = ("--sources", f"docs/quokka.md#plan, {CLIENT}#retry", "--scope=path src/")
    claim = ("--kind=fact", "--statement=It is so.", "--uncertainty=none", "--visibility=public")
    assert onrecord("add", *AGENT, *cited, *claim).code == 0
    assert onrecord("export", "../public").code == 0
    [text] = map(Path.read_text, Path("../public/.oss-oo").rglob("*.md"))
    assert "quokka" not in text and f"- fingerprint: v1 {CLIENT}#retry (" in text


def test_a_record_that_was_verified_in_private_can_be_published(project, onrecord):
    project.write({CLIENT: RAISED})
    onrecord("verify", "F-1", *AGENT)
    project.commit({})
    edit(project, "visibility: private", "visibility: public")
    project.commit({})
    assert onrecord("audit").code == 0


@pytest.mark.parametrize("name", ["[id]/a", "[...slug]/a", "(shop)/a", "[id]", "users.$id"])
def test_a_route_is_cited_as_one_path(folder, add, onrecord, states, name):
    path = f"app/{name}.py"
    folder.commit({path: CODE, "app/i/a.py": CODE})
    add(f"{path}#retry", scope="project shop")
    folder.commit({})
    folder.commit({"app/i/a.py": RAISED})
    assert states() == []

    folder.git("mv", "app", "site")
    folder.commit({})
    assert states() == ["moved"]
    onrecord("check", "--fix")
    assert f"- sources: site/{name}.py#retry\n" in (folder.root / MEMORY).read_text()
    folder.commit({f"site/{name}.py": RAISED})
    assert states() == ["changed"]


def test_a_cited_folder_may_hold_the_memory(folder, add, states):
    folder.commit({".oss-oo/notes.txt": "Notes.\n"})
    add(".oss-oo/")
    assert states() == []


def test_unknown_is_no_mark_and_is_said_once(project, add, onrecord):
    add()
    project.commit({CLIENT: CODE.replace("range(5)", "range(5 $)")})
    said = "2 records could not be compared, because a cited file does not parse."
    for command in (["index"], ["prime"], ["drift"], ["list"]):
        shown = onrecord(*command)
        assert ((shown.out + shown.err).count(said), "DRIFTED" in shown.out) == (1, False), command
    assert not any(
        r["drifted"] for r in json.loads(onrecord("list", "--format=json").out)["records"]
    )


@pytest.mark.parametrize("part", ["#retry", ":2"])
def test_verify_does_not_clear_what_is_gone(folder, add, onrecord, states, findings, part):
    folder.commit({CLIENT: "def retry():\n    return 5\n\n\ndef other():\n    return 1\n"})
    add(CLIENT + part)
    folder.commit({})
    folder.git("checkout", "--quiet", "-b", "change")
    folder.commit({CLIENT: "def other():\n    return 1\n"})
    onrecord("verify", "F-1")
    assert states() == ["gone"]
    assert "evidence-gone" in findings()


def test_verify_never_guesses_which_line_was_meant(folder, add, onrecord, states):
    table = "CREATE TABLE a (\n  id int,\n  name varchar({}),\n  age int\n);\n"
    folder.commit({"src/a.sql": table.format(50)})
    add("src/a.sql:3")
    folder.commit({})
    folder.write({"src/a.sql": "-- One.\n-- Two.\n" + table.format(80)})
    assert onrecord("verify", "F-1").err == ""
    folder.write({"src/a.sql": "-- One.\n-- Two.\n" + table.format(90)})
    assert "cannot be found, so it stays drifted" in onrecord("verify", "F-1").err
    assert states() == ["changed"]


def test_a_copy_that_stood_beside_the_cited_code_is_no_move(folder, add, states):
    folder.commit({"src/a.yml": "client:\n  retries: 5\n  url: x\n"})
    add("src/a.yml#client.retries")
    folder.commit({"src/a.yml": "client:\n  retries: 5\n  url: y\n"})
    folder.commit({"src/mail.yml": "mailer:\n  retries: 5\n"})
    folder.write({"src/a.yml": "client:\n  url: y\n"})
    assert states() == ["gone"]
    folder.commit({})
    assert states() == ["gone"]


def test_a_plain_rename_names_its_commit(folder, add, onrecord):
    folder.commit({CLIENT: CODE})
    add(CLIENT)
    folder.commit({})
    move = folder.commit({CLIENT: None, "src/backoff.py": CODE})
    assert f"now src/backoff.py, in {move[:12]}" in onrecord("drift").out
