import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.contract.file_tags import tagged_private
from bot.contract.memory_file import read_memory_text
from bot.contract.paths import covers
from bot.search.index import SearchEntry
from bot.search.ranking import Task, rank
from bot.search.records import index_of
from tests.support.samples import MEMORY, record


def fact(id, statement=None, **fields):
    return record(id, statement, **{"scope": "component shop", "uncertainty": "none"} | fields)


WORDS = "".join(
    (
        fact("D-1", "Invoices are numbered. A payment names its invoice."),
        fact("D-2", "A failed payment is retried three times."),
        fact("D-20", "The `rateLimit` of the gateway is 40.", author="noor (human)"),
        fact("S-3", "Les reçus sont envoyés par e-mail."),
        fact("D-4", "決済の再試行は三回までとする。"),
        fact("D-5", "Повтор платежей ограничен."),
        fact("D-6", "Exports go to S3 as PostgreSQL dumps."),
    )
)


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("Change how failed payments are retried", "D-2"),
        ("retrying, payments!", "D-2"),
        ("rate limits", "D-20"),
        ("rate_limit", "D-20"),
        ("Noor", "D-20"),
        ("RECU", "S-3"),
        ("email", "S-3"),
        ("再試行の回数を変更する", "D-4"),
        ("платеж", "D-5"),
        ("postgresql", "D-6"),
        ("upload to S3", "D-6"),
        ("retried payments, as in D-1.", "D-1"),
        ('"payment" AND NOT retry* NEAR(a b) ^title: -"', "D-2"),
    ],
)
def test_words_match_in_any_form(folder, found, words, first):
    folder.write({MEMORY: WORDS})
    assert found(words)[0] == first


@pytest.mark.parametrize("spelling", ["D-2", "d2", "D-2,", "`D-002`"])
def test_an_id_matches_that_record_alone(folder, found, spelling):
    folder.write({MEMORY: WORDS})
    assert found(spelling) == ["D-2"]


def test_it_says_when_nothing_is_close(folder, onrecord):
    assert "no record to search" in onrecord("search", "payments").out
    folder.write({MEMORY: WORDS})
    assert onrecord("search", "kubernetes").out == "Nothing is close.\n"
    weak = onrecord("search", "names of kubernetes pods", "--format=json").json
    assert not weak["close"] and [each["id"] for each in weak["results"]] == ["D-1"]
    assert "Nothing is close" not in onrecord("search", "retry payments").out
    assert onrecord("search").code == 2


PLACES = "".join(
    (
        fact("D-1", scope="project shop", on="2024-09-01"),
        fact("D-2", scope="path src/", on="2024-08-01"),
        fact("D-3", "Cards are tokenised.", scope="path src/pay/", on="2024-06-01"),
        fact("D-4", scope="path src/pay/", on="2024-07-01"),
        fact("D-5", scope="path src/pay/*.{py,pyi}"),
        fact("D-6", scope="path src/pay/retry.py"),
        fact("D-7", scope=None, sources="pay/retry.py#limit", on="2020-01-01"),
        fact("D-8", scope="path src/tax/"),
    )
)


@pytest.mark.parametrize(
    "spelling",
    ["{}", "ROOT/{}", "`{}`", "./{}:4", "{}#limit", "{}:4-9", "pay/retry.py", "retry.py"],
)
def test_a_file_gets_what_cites_it_and_then_the_narrowest_scope(folder, found, spelling):
    folder.commit({MEMORY: PLACES, "src/pay/retry.py": "limit = 3\n"})
    path = spelling.format("src/pay/retry.py").replace("ROOT", str(folder.root))
    expected = ["D-7", "D-6", "D-5", "D-4", "D-3", "D-2", "D-1"]
    assert found("--limit=9", "--path", path) == expected


def test_words_break_ties_and_a_path_may_be_among_them(folder, found):
    folder.write({MEMORY: PLACES})
    assert found("--path=src/pay/retry.py", "tokenised")[:3] == ["D-7", "D-6", "D-3"]
    for word in ("src/pay/retry.py:4", f"{folder.root}/src/pay/retry.py"):
        assert found(word) == found("--path=src/pay/retry.py")
    assert found("--path=src/tax") == ["D-8", "D-2", "D-1"]


def test_a_path_that_no_record_names_gets_what_applies_everywhere(folder, onrecord):
    folder.write({MEMORY: PLACES})
    out = onrecord("search", "--path=scr/a.py").out
    assert out.startswith("No record names `scr/a.py`. These apply everywhere")
    assert tagged_private(out) == ["D-1"]


def test_base_takes_the_paths_of_the_branch(folder, found, onrecord):
    folder.commit({MEMORY: PLACES, "src/pay/retry.py": ""})
    folder.git("switch", "--quiet", "--create", "work")
    folder.commit({"src/tax/vat.py": ""})
    assert found("--base=main") == ["D-8", "D-2", "D-1"]
    assert onrecord("search", "--base=mian").code == 2


@pytest.mark.parametrize(
    ("scope", "inside", "outside"),
    [
        ("web/**/*.{ts,tsx}", "web/a/b.tsx", "web/a/b.js"),
        ("{web,api}/{a,b2}", "api/b2/c.py", "api/b/c.py"),
        ("app/[id]", "app/[id]/page.tsx", "app/i/page.tsx"),
        ("app/[...slug]/*.tsx", "app/[...slug]/page.tsx", "app/s/page.tsx"),
        ("src/*.[ch]", "src/a.h", "src/a.o"),
        ("{{name}}/src", "{{name}}/src/a.py", "name/src/a.py"),
    ],
)
def test_scopes_as_people_write_them(scope, inside, outside):
    [read] = read_memory_text("", record(scope=f"path {scope}, project shop")).records
    assert [each.name for each in read.scope] == [scope, "shop"]
    assert covers(scope, inside) and not covers(scope, outside)


def test_a_scope_with_braces_keeps_the_hash_that_waivers_name():
    [read] = read_memory_text("", record(scope="path {web,api}/*.{ts,tsx}")).records
    assert read.hash == "f99de0effcddbc8578accfffa62ccf33"


def test_the_past_brings_its_successor_and_a_dispute_comes_whole(folder, found):
    records = (
        fact("D-1", "We use Sidekiq.", status="superseded", superseded_by="D-2"),
        fact("D-2", "We use Resque.", supersedes="D-1"),
        fact("D-3", "Jobs run in the database.", supersedes="D-2"),
        fact("D-4", "Sidekiq is paid for.", status="withdrawn", reason="wrong"),
        fact("F-1", "Refunds take a week."),
        fact("F-2", "Money is back in a day."),
        fact("Q-1", "Which is it?", kind="open-question", disputes="F-1, F-2"),
    )
    folder.write({MEMORY: "".join(records)})
    assert found("sidekiq") == ["D-3"]
    assert sorted(found("sidekiq", "--all")) == ["D-1", "D-2", "D-3", "D-4"]
    assert found("D-1") == ["D-1", "D-3"]
    assert found("refunds", "--limit=1") == ["F-1", "Q-1", "F-2"]


def test_a_result_has_the_matching_passage(folder, onrecord):
    filler = "Nothing of note is said here. " * 40
    folder.write({MEMORY: fact("D-1", f"On queues. {filler}The backoff doubles. {filler}")})
    [result] = onrecord("search", "backoff", "--format=json", "--today=2024-03-05").json["results"]
    assert result.pop("excerpt").startswith("… The backoff doubles.")
    assert result == {
        "id": "D-1",
        "type": "record",
        "title": "On queues.",
        "status": "current",
        "file": MEMORY,
        "line": 1,
        "marks": [],
        "checkout": None,
    }
    assert len(onrecord("search", "backoff").out) < 700


def test_public_ranks_as_if_no_private_record_existed(folder, onrecord):
    public = fact("D-1", "Refunds are slow.", visibility="public")
    public += fact("D-2", "Payments are slow.", visibility="public")
    answers = []
    for private in ("", "".join(fact(f"F-{n}", "Payments fail.") for n in range(9))):
        folder.write({MEMORY: private + public})
        answers.append(onrecord("search", "refunds payments F-1", "--public", "--format=json").out)
    assert answers[0] == answers[1] and "D-2" in answers[0]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from("\"'*^:-/.{}[],() \0\ud800aD1")))
def test_any_text_is_a_query(text):
    clean = text.encode(errors="replace").decode()
    with index_of(
        [SearchEntry("a.md", "D-1", "d1", "Retries", clean, scopes=["", clean])]
    ) as index:
        assert rank(index, Task(f"{text} retry", [text]), 5).matches


@pytest.mark.parametrize(
    ("word", "asked"),
    [
        ("configuration", "configured"),
        ("implementation", "implement"),
        ("documentation", "document"),
    ],
)
def test_a_noun_of_two_endings_is_found_by_its_verb(folder, found, word, asked):
    folder.write({MEMORY: fact("D-1", f"The {word} is frozen.")})
    assert found(asked) == ["D-1"]


@pytest.mark.parametrize(
    "form", ["@{}", "[it]({})", "**{}**", "(see `{}`).", "@retry.py", "@src/pay/", '"@{}",']
)
def test_a_path_as_it_stands_in_a_prompt(folder, onrecord, form):
    folder.write({MEMORY: fact("D-1", "Three attempts.", sources="src/pay/retry.py")})
    said = onrecord("search", f"mend {form.format('src/pay/retry.py')}", "--format=json").json
    assert ([it["id"] for it in said["results"]], said["close"]) == (["D-1"], True)


def test_a_file_that_is_cited_in_full_is_no_namesake_in_a_folder(folder, onrecord, found):
    folder.commit({"package.json": "{}", "web/package.json": "{}", "web/app.js": ""})
    for cited in ("package.json", "app.js"):
        onrecord("add", "--kind=fact", f"--statement=About {cited}.", "--sources", cited)
    assert found("--path=web/package.json") == []
    assert found("--path=package.json") == ["F-1"]
    assert found("--path=web/app.js") == ["F-2"]


def test_a_dispute_with_no_question_in_sight_is_still_shown(folder, onrecord):
    folder.write({MEMORY: fact("D-1", "The limit is three.").replace("current", "disputed")})
    assert " · disputed · " in onrecord("search", "limit").out


def test_prime_goes_by_the_task_before_a_changed_file_and_keeps_what_cites_a_path(folder, onrecord):
    widgets = "".join(fact(f"D-{n}", f"Widget rule {n}.", scope="path app.js") for n in range(1, 7))
    retry = fact("D-9", "A failed payment is retried.", sources="src/pay.py")
    folder.commit({MEMORY: widgets + retry, "app.js": "", "src/pay.py": ""})
    folder.write({"app.js": "changed"})
    for arguments in (["--task=retry failed payments"], ["--path=src/pay.py"]):
        assert "## Closest to this work\n\n- “A failed payment" in onrecord("prime", *arguments).out
