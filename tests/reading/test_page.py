"""The HTML index in Chromium."""

import random

import pytest
from playwright.sync_api import expect

from benchmarks.corpus import memory_files
from bot.contract.ids import id_key
from bot.contract.paths import concerns
from bot.contract.text import search_form
from tests.support.samples import MEMORY, handoff, record

HOSTILE = "Beware </script><img src=x onerror=\"document.title='run'\"> " + "long" * 80
RECORDS = "".join(
    (
        record("D-1", "Numbers are random."),
        record("D-2", "Numbers count up."),
        record("D-3", "Numbers come from the sequence.", supersedes="d1, D-2"),
        record("F-1", HOSTILE, kind="fact", uncertainty=None),
        record("Q-1", "Do refunds get numbers?", kind="open-question"),
    )
)
DISPUTE = "".join(
    (
        record("D-7", "Round up.", scope="tax/"),
        record("D-8", "Round down.", scope="pay/"),
        record("Q-2", "Which way?", kind="open-question", disputes="D-7, D-8", scope="rounding"),
    )
)


@pytest.fixture
def open_page(browser, folder, onrecord):
    pages, mishaps = [], []

    def open_page(files, *flags, **options):
        folder.write(files)
        assert onrecord("index", "--format=html", "--output=index.html", *flags).code == 0
        url = (folder.root / "index.html").as_uri()
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", mishaps.append)
        page.on("console", lambda message: mishaps.append(message.text))
        page.on("request", lambda sent: sent.url.startswith(url) or mishaps.append(sent.url))
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert mishaps == []


def ids(page):
    return page.locator(".record:not(.context) > summary .id").all_inner_texts()


def search(page, text):
    page.get_by_label("Search").fill(text)
    return ids(page)


def follow(page, link):
    """Click, and wait until the page has drawn the new address."""
    page.evaluate("() => { drawn = new Promise((done) => addEventListener('hashchange', done)) }")
    (page.get_by_role("link", name=link) if isinstance(link, str) else link).click()
    page.evaluate("drawn.then(() => 0)")
    return ids(page)


def test_a_search_offers_old_records_and_outlasts_leaving(open_page):
    page = open_page({MEMORY: RECORDS})
    assert ids(page) == ["Q-1", "D-3", "F-1"]
    assert search(page, "NUMBERS random") == []
    assert follow(page, "Show 1 superseded or withdrawn record") == ["D-1"]
    page.goto("about:blank")
    page.go_back()
    assert (ids(page), page.get_by_label("Search").input_value()) == (["D-1"], "NUMBERS random")
    assert search(page, "beware") == []
    assert follow(page, "Look in all sections") == ["F-1"]
    follow(page, "Clear")
    page.get_by_label("Mark").select_option("incomplete")
    page.reload()
    assert (ids(page), page.get_by_label("Mark").input_value()) == (["F-1"], "incomplete")
    page.locator(".record summary").click()
    expect(page.locator(".statement")).to_have_text(HOSTILE)
    assert (page.title(), page.locator("img").count()) == ("Project memory", 0)


def test_a_path_gets_the_answer_of_the_command(open_page, onrecord):
    scopes = ["services/invoices/", "services/invoices-legacy/", "services/", "project billing"]
    scopes += ["services/*/numbers.py", "path **/*.sql", "path Makefile", "path my notes/", "words"]
    files = "".join(record(f"S-{n}", scope=scope) for n, scope in enumerate(scopes))
    files += DISPUTE + record("Q-3", kind="open-question", scope="everything")
    page = open_page({MEMORY: files + record("S-20", "See services/invoices.", scope="docs/")})

    def listed(*paths):
        index = onrecord("index", "--format=json", *(f"--path={path}" for path in paths)).json
        return sorted(e["id"] for s in ("open_questions", "disputed", "current") for e in index[s])

    assert listed("services/invoices/numbers.py") == ["Q-3", "S-0", "S-2", "S-3", "S-4"]
    for typed in (
        *("services/invoices/numbers.py", "./services//invoices/", "services\\invoices", "./"),
        *(
            "tax/vat.py",
            "db/a.sql",
            "db/../pay/",
            "Services/invoices",
            "tax/ services/x/",
            "services/invoices",
        ),
    ):
        assert sorted(search(page, typed)) == listed(*typed.split()), typed
    assert "S-1" not in ids(page)
    assert "S-20" in follow(page, "Search for it as text")
    for typed in ("Makefile", "tax"):
        search(page, typed)
        assert sorted(follow(page, "Search for it as a path")) == listed(typed)
    search(page, "my notes/a.md")
    assert sorted(follow(page, "Search for it as a path")) == listed("my notes/a.md")


def test_words_get_the_answer_of_the_command(open_page, onrecord):
    words = {"recu": "reçu", "istanbul": "İstanbul", "STRASSE": "Straße", "lodz": "Łódź"}
    words |= {"οδοσ": "ΟΔΌΣ", "api": "ＡＰＩ", "cafe\u0301": "Café", "ガス": "ガス", "カス": "カス"}
    words |= {"d009": "By its id."}
    page = open_page({MEMORY: "".join(record(f"D-{n}", s) for n, s in enumerate(words.values()))})

    def listed(typed):
        return [found["id"] for found in onrecord("list", typed, "--format=json").json["records"]]

    for number, typed in enumerate(words):
        assert search(page, typed) == listed(typed) == [f"D-{number}"]
    for typed in ("mira", "private", "billing.md", "currency", "https://example.com/minutes"):
        assert search(page, typed) == listed(typed)


def test_the_script_reads_typed_text_as_python_does(open_page):
    page, chance = open_page({MEMORY: RECORDS}), random.Random(1)

    def texts(pieces):
        return ["".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(4000)]

    letters = texts(
        [*map(chr, [*range(0x20, 0x530), *range(0xFF01, 0xFFA0)]), *"Σς\u0301ẞﬁ한ئ" * 40]
    )
    assert page.evaluate("(all) => all.map(searchForm)", letters) == list(map(search_form, letters))
    names = [f"D{rest}" for rest in texts("aB--00129._")]
    assert page.evaluate("(all) => all.map(idKey)", names) == list(map(id_key, names))
    pieces = [*"aaab//*?[]!-😀", "**", "[a-b]", "[!a]", "/**/"]
    pairs = list(zip(texts(pieces), texts([*"aaab//]!-😀", "a/*"]), strict=True))
    answers = [concerns([scope], [path]) for scope, path in pairs]
    assert 100 < sum(answers) < 3900
    found = page.evaluate("(all) => all.map(([scope, path]) => concerns([scope], [path]))", pairs)
    assert [pair for pair, a, b in zip(pairs, answers, found, strict=True) if a != b] == []


def test_an_id_comes_first_in_any_spelling_and_is_a_link(open_page):
    others = "".join(record(f"D-{n}", "As D-1 and D-2 said.") for n in range(10, 260))
    page = open_page({MEMORY: others + RECORDS})
    for typed, first in {"D-1": "D-1", "d2": "D-2", "D-02": "D-2", " d-3 ": "D-3"}.items():
        assert search(page, typed)[0] == first
    assert follow(page, page.get_by_role("link", name="d1", exact=True))[0] == "D-1"
    expect(page.locator(".statement")).to_have_text("Numbers are random.")
    page.go_back()
    expect(page.locator(".statement")).to_have_text("Numbers come from the sequence.")


def test_a_dispute_is_shown_whole(open_page):
    page = open_page({MEMORY: RECORDS + DISPUTE})
    assert search(page, "down") == ["D-8"]
    assert page.locator(".dispute .id").all_inner_texts() == ["Q-2", "D-7", "D-8"]
    page.get_by_text("Round down.").click()
    expect(page.locator(".body")).to_contain_text("questionQ-2: Which way?other sideD-7: Round up.")


def test_drift_says_what_changed_but_names_no_private_file_in_public(open_page, folder):
    private = ".oss-oo/memory/merger.md"
    cites = record("D-9", sources=f"src/a.py, src/b.py, src/c.py, {private}", visibility="public")
    code = {f"src/{name}.py": f"{name} = 1\n" for name in "abc"}
    folder.commit({MEMORY: RECORDS + cites, private: record("D-10"), **code})
    folder.commit({"src/a.py": "a = 2\n", "src/b.py": None, private: record("D-10", "Other.")})
    page = open_page({}, "--public")
    assert follow(page, "Drifted") == ["D-9"]
    said = page.locator(".record .drift").all_inner_texts()
    assert said == ["src/a.py has changed.", "src/b.py is gone."]
    assert "merger" not in page.content()


def test_handoffs_are_found_by_words_and_name_no_private_record(open_page, github, monkeypatch):
    repo = github.create_repo()
    body = handoff(state="Did D-2.", uncertainty="D-3 in euros.", visibility="public")
    issue = repo.open_issue("Handoff: refunds", body)
    for name, value in github.environment.items():
        monkeypatch.setenv(name, value)
    page = open_page({MEMORY: RECORDS}, "--repo", repo.full_name)
    assert search(page, "euros") == []
    title = page.get_by_role("link", name="Handoff: refunds")
    assert title.get_attribute("href").endswith(f"/issues/{issue.number}")
    assert follow(page, "D-3")[0] == "D-3"
    public = open_page({}, "--repo", repo.full_name, "--public")
    assert public.locator(".handoff dd").all_inner_texts()[:2] == ["Did […].", "[…] in euros."]


def test_the_keyboard_reaches_new_cards_and_the_graph(open_page):
    page = open_page(memory_files(400))
    shown = ids(page)
    page.get_by_role("button", name="Show more").press("Enter")
    assert page.locator(":focus .id").inner_text() == ids(page)[len(shown)]
    assert f"{len(set(ids(page)))} records" == page.get_by_role("status").inner_text()
    follow(page, "Supersessions")
    old = page.locator(".node.gone").first
    name = old.locator(".id").inner_text()
    old.press("Space")
    expect(page.locator(".record[open] > summary:focus .id")).to_have_text(name)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_any_script_is_readable_on_any_screen(open_page, scheme, width):
    arabic = "API الفواتير يستخدم PostgreSQL لتوليد الأرقام."
    chain = record("D-4", "請求書の番号はデータベースから取得する" * 9, supersedes="D-3")
    files = {MEMORY: RECORDS + DISPUTE + chain + record("D-5", arabic)}
    page = open_page(files, color_scheme=scheme, viewport={"width": width, "height": 800})
    for summary in page.locator("summary").all():
        summary.click()
    expect(page.locator(".statement", has_text=arabic)).to_have_css("direction", "rtl")
    expect(page.locator(".statement", has_text="Round up")).to_have_css("direction", "ltr")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    follow(page, "Supersessions")
    assert page.locator(".node .id").all_inner_texts() == ["D-4", "D-3", "D-1", "D-2"]
    assert page.locator(".edge").count() == 3
    for node in page.locator(".node").all():
        expect(node).to_be_in_viewport(ratio=1)
        assert node.evaluate("(it) => it.scrollWidth <= it.clientWidth")
    style = page.evaluate("(({color, backgroundColor}) => [color, backgroundColor])(getComputedStyle(document.body))")  # fmt: skip
    ink, paper = (int(colour.split(",")[1]) for colour in style)
    assert (paper - ink if scheme == "light" else ink - paper) > 180
