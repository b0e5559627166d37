"""The HTML index in Chromium."""

import random
import re

import pytest
from playwright.sync_api import expect

from benchmarks.corpus import memory_files
from bot import resource
from bot.contract.ids import id_key
from bot.contract.paths import covers, globs_of
from bot.contract.terms import query_terms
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
    page.get_by_role("searchbox").fill(text)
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
    assert search(page, "RANDOM") == ["D-3"]
    assert follow(page, "Show 1 superseded or withdrawn record") == ["D-1"]
    page.goto("about:blank")
    page.go_back()
    assert (ids(page), page.get_by_role("searchbox").input_value()) == (["D-1"], "RANDOM")
    assert search(page, "beware") == []
    assert follow(page, "Look in all sections") == ["F-1"]
    follow(page, "Clear")
    page.get_by_label("Mark").select_option("incomplete")
    page.reload()
    assert (ids(page), page.get_by_label("Mark").input_value()) == (["F-1"], "incomplete")
    page.locator(".record summary").click()
    expect(page.locator(".statement")).to_have_text(HOSTILE)
    assert (page.title(), page.locator("img").count()) == ("F-1 · Project memory", 0)


def test_a_search_has_the_order_of_the_command(open_page, onrecord):
    scopes = ["services/invoices/", "services/invoices-legacy/", "services/", "project billing"]
    scopes += ["services/*/numbers.py", "path **/*.{sql,py}", "path app/[id]/", "words"]
    others = "".join(record(f"S-{n}", scope=scope) for n, scope in enumerate(scopes))
    others += record("S-20", "Le reçu part par e-mail.", scope=None, sources="invoices/numbers.py")
    others += record("S-21", "決済の再試行は三回まで。 Повтор платежей. `rateLimit`")
    others += DISPUTE.replace("D-", "E-").replace("Q-", "R-")
    page = open_page(memory_files(120) | {".oss-oo/memory/others.md": others})
    chance, words = random.Random(1), " ".join(memory_files(30).values()).split()
    for typed in (
        *("change how long exports wait for locks", "retrying payments", "D-2,", "mira", "RECU"),
        *("services/invoices/numbers.py", "/home/a/app/services/invoices/x.py:4", "numbers.py"),
        *("./services//invoices/", "services\\invoices", "db/a.sql", "app/[id]/a.ts", "app/i/a.ts"),
        *("round tax/vat.py", "`tax/` pay/a.py limit", "再試行", "платеж", "rate limits", "S-99"),
        *("mend @numbers.py", "(see [it](tax/vat.py)).", "**pay/a.py**", "configured"),
        *("the", '" OR *', "and/or queue", "services/billing/a.py lock"),
        *(" ".join(chance.sample(words, chance.randint(1, 6))) for _ in range(40)),
    ):
        found = onrecord("search", "--format=json", "--limit=20", "--", typed).json
        expected = [each["id"] for each in found["results"]]
        assert search(page, typed)[: max(len(expected), 20)] == expected, typed
        assert page.locator(".remark").count() == bool(found["remark"]), typed


def test_namesakes_are_told_apart_as_the_command_tells_them(open_page, folder, onrecord):
    files = {
        "a/adr/0001-x.md": "# Cursors\n\nStatus: Superseded by ADR-2\n",
        "a/adr/0002-x.md": "# An ORM\n",
        "b/adr/0002-x.md": "# Cards\n",
    }
    folder.commit(files | {"package.json": "{}", "web/package.json": "{}"})
    onrecord("add", "--kind=fact", "--statement=Only tooling.", "--sources=package.json")
    page = open_page({})
    assert search(page, "cursors") == ["ADR-2"]
    expect(page.locator(".record:not(.context)")).to_contain_text("An ORM")
    assert search(page, "adr-2") == ["ADR-2", "ADR-2"]
    assert (search(page, "package.json"), search(page, "web/package.json")) == (["F-1"], [])


def test_a_path_gets_its_records_each_labelled_and_a_mistyped_one_says_so(open_page):
    wide = "".join(record(f"W-{n}", scope="project shop") for n in range(2))
    own = record("D-1", scope="pay/retry.py") + record("D-2", scope="pay/")
    own += record("D-3", scope=None, sources="pay/retry.py") + record("D-4", scope="path Makefile")
    page = open_page({MEMORY: wide + own})
    assert search(page, "pay/retry.py") == ["D-3", "D-1", "D-2", "W-1", "W-0"]
    assert page.locator(".why").all_inner_texts()[:4] == [
        *("cites this path", "about this path", "about a wider or inner path", "applies everywhere")
    ]
    assert search(page, "pya/retry.py") == ["W-1", "W-0"]
    expect(page.get_by_role("status")).to_contain_text("No record names this path. These apply")
    assert search(page, "kubernetes") == []
    expect(page.get_by_role("status")).to_contain_text("Nothing is close. Try other words")
    search(page, "Makefile")
    assert follow(page, "Search for it as a path") == ["D-4", "W-1", "W-0"]


def test_an_open_card_is_in_the_address_and_the_title(open_page):
    page = open_page({MEMORY: "".join(record(f"D-{n}") for n in range(300))})
    page.get_by_role("button", name="Show more").click()
    page.get_by_text("The claim of D-260.").click()
    address = page.url
    for arrive in (page.reload, lambda: (page.goto("about:blank"), page.goto(address))):
        arrive()
        expect(page.locator(".record[open] .statement")).to_have_text("The claim of D-260.")
        expect(page.locator(".record[open]")).to_be_in_viewport()
        assert page.title() == "D-260 · Project memory"
    page.locator(".record[open] > summary").click()
    assert (page.title(), "D-260" in page.url) == ("Project memory", False)


def test_back_returns_to_the_same_place_and_to_the_last_search(open_page):
    page = open_page(
        {MEMORY: "".join(record(f"D-{n}", f"No. {n}, after D-1.") for n in range(300))}
    )
    page.get_by_role("button", name="Show more").click()
    page.locator("summary", has_text="D-260").click()
    link = page.locator(".statement a")
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    assert follow(page, link) == ["D-1"] and place > 10_000
    page.go_back()
    expect(link).to_be_in_viewport()
    assert page.evaluate("scrollY") == place
    page.get_by_role("searchbox").press_sequentially("D-7")
    search(page, "D-8")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("D-7")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("")


def test_a_view_has_its_own_count_and_an_absent_id_is_said_to_be(open_page):
    page = open_page({MEMORY: RECORDS + DISPUTE + record("D-100", "Not D 10.")})
    for view, count in {
        "Disputes": "1 dispute",
        "Drifted": "0 records",
        "Open q": "2 open questions",
    }.items():
        follow(page, view)
        expect(page.get_by_role("status")).to_have_text(re.compile(f"^{count}(?!s)"))
    page.goto(page.url.partition("#")[0] + "#q=D-10")
    expect(page.get_by_role("status")).to_contain_text("No record on this page has the id D-10.")
    assert ids(page) == []


def test_a_card_shows_privacy_its_successor_and_markdown(open_page):
    text = "**Never** use `a*b*c` or [this](javascript:x).\n\n- one\n- _two_\n\n```\n<b>\n```"
    page = open_page({MEMORY: RECORDS + record("D-9", text, visibility="public")})
    search(page, "D-1")
    assert page.locator(".past .mark").all_inner_texts()[:2] == ["superseded by D-3", "private"]
    search(page, "D-9")
    assert "private" not in page.locator(".record .mark").all_inner_texts()
    drawn = {
        tag: page.locator(f".statement {tag}").all_inner_texts()
        for tag in ("strong", "code", "li", "pre", "a")
    }
    assert drawn == {
        "strong": ["Never"],
        "code": ["a*b*c"],
        "li": ["one", "two"],
        "pre": ["<b>"],
        "a": [],
    }
    expect(page.locator("dd a")).to_have_attribute("href", "https://example.com/minutes")


def test_a_phone_has_the_search_box_first_and_filters_that_can_be_read(open_page):
    page = open_page(memory_files(60), viewport={"width": 360, "height": 640})
    assert page.get_by_role("searchbox").bounding_box()["y"] < 200
    expect(page.locator(".record").first).to_be_in_viewport()
    page.get_by_text("Filters").click()
    page.get_by_label("Topic").select_option(label="billing")
    assert page.get_by_label("Topic").bounding_box()["width"] > 150 and ids(page)


def test_the_keyboard_gets_to_the_search_box(open_page):
    page = open_page({MEMORY: RECORDS})
    box = page.get_by_role("searchbox")
    page.keyboard.press("Tab")
    expect(box).to_be_focused()
    page.locator(".record summary").last.press("/")
    page.keyboard.type("a/b")
    expect(box).to_have_value("a/b")
    page.get_by_role("link", name="Clear").press("Enter")
    expect(box).to_have_value("")
    expect(box).to_be_focused()


def test_the_script_reads_typed_text_as_python_does(open_page):
    page, chance = open_page({MEMORY: RECORDS}), random.Random(1)

    def texts(pieces):
        return ["".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(4000)]

    letters = texts(
        [*map(chr, [*range(0x20, 0x530), *range(0xFF01, 0xFFA0)]), *"Σς\u0301ẞﬁ한ئ" * 40]
    )
    assert page.evaluate("(all) => all.map(searchForm)", letters) == list(map(search_form, letters))
    words = [
        *re.findall(r"\S+ ", resource("docs/contract.md").read_text("utf-8")),
        *"決済のリ😀-_ ",
    ]
    tasks = [*letters[:1500], *texts(words)]
    assert page.evaluate("(all) => all.map(queryTerms)", tasks) == list(map(query_terms, tasks))
    names = [f"D{rest}" for rest in texts("aB--00129._")]
    assert page.evaluate("(all) => all.map(idKey)", names) == list(map(id_key, names))
    pieces = [*"aaab//*?[]!-😀", "**", "[a-b]", "[!a]", "/**/"]
    pairs = list(zip(texts(pieces), texts([*"aaab//]!-😀", "a/*"]), strict=True))
    answers = [covers(scope, path) for scope, path in pairs]
    assert 100 < sum(answers) < 3900
    given = [(scope, path, globs_of(scope)) for scope, path in pairs]
    found = page.evaluate("(all) => all.map((each) => covers(...each))", given)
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
    assert search(page, "down") == ["D-8", "Q-2", "D-7"]
    assert follow(page, "Disputes") == ["Q-2", "D-7", "D-8"]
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


def test_handoffs_are_found_and_in_public_name_nothing_private(open_page, world, monkeypatch):
    repo = world.create_repo()
    body = handoff(
        state="Did D-2.",
        uncertainty="D-3 in euros.",
        evidence=f"pay/refund.py, {MEMORY}",
        visibility="public",
    )
    issue = repo.open_issue("Handoff: refunds", body)
    repo.open_issue("Handoff: the merger", handoff(state="Talked to Initech."))
    given = {"FORGE": world.forge, "FORGE_URL": world.forge_url, "TOKEN": world.writer.token}
    for name, value in given.items():
        monkeypatch.setenv(f"ONRECORD_{name}", value)
    page = open_page({MEMORY: RECORDS}, "--repo", repo.full_name)
    assert "Initech" in page.content() and page.locator("#public").count() == 0
    search(page, "pay/refund.py")
    expect(page.locator(".handoff .why")).to_have_text("cites this path")
    assert search(page, "euros") == []
    title = page.get_by_role("link", name="Handoff: refunds")
    assert title.get_attribute("href").endswith(f"/issues/{issue.number}")
    assert follow(page, "D-3")[0] == "D-3"
    public = open_page({}, "--repo", repo.full_name, "--public")
    assert public.locator(".handoff dd").all_inner_texts()[:2] == ["Did […].", "[…] in euros."]
    expect(public.locator("#public")).to_contain_text("Only public records are shown")
    assert not re.search("initech|merger|billing", public.content(), re.IGNORECASE)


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
    for summary in page.locator(".record summary, footer summary").all():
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


def test_documents_are_listed_and_found_as_the_command_finds_them(open_page, folder, onrecord):
    adrs = {
        "docs/adr/0001-orm.md": f"# Numbers in the ORM\n\nSee `db/orm.py`. {HOSTILE}\n",
        "docs/adr/0002-old.md": "# Numbers by hand\n\nStatus: Superseded by ADR-1\n",
    }
    folder.commit(adrs | {MEMORY: RECORDS})
    page = open_page({})
    section = page.locator("section[data-title=Documents]")
    expect(section.locator(".id")).to_have_text(["ADR-1"])
    section.locator("summary").click()
    expect(section).to_contain_text("docs/adr/0001-orm.md:1")
    expect(section).not_to_contain_text("private")
    for words in ("numbers", "db/orm.py", "by hand"):
        page.fill("#q", words)
        results = onrecord("search", words, "--format=json").json["results"]
        expect(page.locator("#results .id")).to_have_text([result["id"] for result in results])
