import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.corpus import memory_files
from tests.support import tools
from tests.support.samples import MEMORY, record

HOSTILE = "Beware </script><img src=x onerror=\"document.title='run'\"> " + "long" * 80
RECORDS = "".join(
    (
        record("D-1", "Numbers are random."),
        record("D-2", "Numbers count up."),
        record("D-3", "Numbers come from the sequence.", supersedes="D-1, D-2"),
        record("F-1", HOSTILE, kind="fact", uncertainty=None),
        record("Q-1", "Do refunds get numbers?", kind="open-question"),
    )
)


@pytest.fixture(scope="module")
def browser():
    program = tools.chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def context(browser, folder, onrecord):
    pages, mishaps = [], []

    def open_page(files, **options):
        folder.write(files)
        assert onrecord("index", "--format=html", "--output=index.html").code == 0
        url = (folder.root / "index.html").as_uri()
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", mishaps.append)
        page.on("console", lambda message: mishaps.append(message.text))
        page.on("request", lambda request: request.url == url or mishaps.append(request.url))
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert mishaps == []


def ids(page):
    return [text.split()[0] for text in page.locator(".record .about").all_inner_texts()]


def test_search_filters_and_past_records(context):
    page = context({MEMORY: RECORDS})
    assert ids(page) == ["Q-1", "D-3", "F-1"]
    page.get_by_label("Search").fill("NUMBERS random")
    assert ids(page) == []
    expect(page.locator("output")).to_have_text("0 records, and 1 superseded or withdrawn")
    page.get_by_label("Superseded and withdrawn").check()
    assert ids(page) == ["D-1"]
    page.get_by_label("Search").fill("")
    page.locator("#marks").select_option("incomplete")
    assert ids(page) == ["F-1"]
    page.locator(".record summary").click()
    expect(page.locator(".statement")).to_have_text(HOSTILE)
    assert (page.title(), page.locator("img").count()) == ("Project memory", 0)


def test_the_graph_leads_to_a_superseded_record(context):
    page = context({MEMORY: RECORDS})
    page.get_by_label("Supersession graph").check()
    assert (page.locator(".node").count(), page.locator(".edge").count()) == (3, 2)
    old, new = (page.locator(".node", has_text=name) for name in ("D-1 ·", "D-3 ·"))
    assert old.bounding_box()["x"] < new.bounding_box()["x"]
    old.click()
    expect(page.locator(".statement")).to_have_text("Numbers are random.")


def test_many_records_come_in_batches(context):
    page = context(memory_files(400))
    shown = len(ids(page))
    page.get_by_role("button", name="Show more").click()
    assert shown < len(ids(page)) == int(page.locator("output").inner_text().split()[0])


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [1280, 360])
def test_it_fits_and_follows_the_colour_scheme(context, scheme, width):
    page = context({MEMORY: RECORDS}, color_scheme=scheme, viewport={"width": width, "height": 800})
    page.get_by_label("Supersession graph").check()
    for summary in page.locator("summary").all():
        summary.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    style = page.evaluate("(({color, backgroundColor}) => [color, backgroundColor])(getComputedStyle(document.body))")  # fmt: skip
    ink, paper = (int(colour.split(",")[1]) for colour in style)
    assert (paper - ink if scheme == "light" else ink - paper) > 180


def test_the_page_and_the_command_find_the_same_spellings(context, onrecord):
    words = {"recu": "reçu", "istanbul": "İstanbul", "STRASSE": "Straße", "lodz": "Łódź"}
    words |= {"οδοσ": "ΟΔΌΣ", "api": "ＡＰＩ", "cafe\u0301": "Café", "ガス": "ガス", "カス": "カス"}
    page = context({MEMORY: "".join(record(f"D-{n}", it) for n, it in enumerate(words.values()))})
    for number, typed in enumerate(words):
        page.get_by_label("Search").fill(typed)
        listed = onrecord("list", typed, "--format=json").json["records"]
        assert ids(page) == [found["id"] for found in listed] == [f"D-{number}"]
