"""A file as a school might send it, from its preview to an export and an archive."""

import pytest
from playwright.sync_api import expect

from scoring.engine.tables.reading import Table
from tests.browser.steps import assert_accessible, create_project, download, press, preview_file

SENT = (
    "Класс 7;;;\r\nНомер;Ответ;Заметка;Балл\r\n"
    "007;половина, \\(\\frac{1}{2}\\);длинная заметка учителя об этом ответе;2A\r\n008;=48;;1,0\r\n009;04-Mar;;0\r\n"
)


def preview_sent_file(page):
    """Gives the address of the new project that it is sent to."""
    project = create_project(page, "Fractions")
    preview_file(page, "half.csv", SENT.encode("cp1251"))
    return project


def choose_encoding(page):
    page.get_by_label("Encoding").select_option("cp1251")
    expect(page.locator("#samples")).to_contain_text("заметка")


def choose_columns(page):
    for role, column in (("Response", "B, Ответ"), ("Response id", "A, Номер"), ("Score", "D, Балл")):
        page.get_by_label(f"Role of column {column}").select_option(label=role)
    expect(page.locator("#problems tbody tr")).to_contain_text('"2A" is not a whole number')


@pytest.fixture(scope="module")
def project_url(open_page):
    """A project with the school's file, and a later import that has been undone."""
    with open_page() as page:
        project = preview_sent_file(page)
        choose_encoding(page)
        choose_columns(page)
        page.get_by_label("“2A”").select_option("2")
        expect(page.locator("#verdict")).to_contain_text("adds 3 responses")
        page.get_by_label("Item of all rows").fill("fraction")
        press(page, "Import", exact=True)
        expect(page.get_by_role("heading", level=1)).to_have_text("fraction")

        page.goto(project)
        note = "n" * 2000  # It makes the file large enough for jobs.
        rows = "".join(f"fraction,{n:03},{n % 3},{note}\n" for n in range(9, 209))
        preview_file(page, "later.csv", f"item,response_id,response,note\n{rows}".encode())
        expect(page.locator("#verdict")).to_contain_text("adds 199 responses")
        press(page, "Import", exact=True)
        expect(page.locator(".steps")).to_contain_text("202 responses")
        page.goto(project)
        press(page, "Undo later.csv")
        press(page, "Undo the import")
        expect(page.locator("#imports")).to_contain_text("Undone by admin")
    return project


def test_the_preview_follows_the_chosen_encoding(page):
    preview_sent_file(page)
    expect(page.locator("#verdict")).to_contain_text("Name its encoding")
    page.get_by_label("Encoding").select_option("cp1251")
    expect(page.locator("#samples")).to_contain_text("заметка")


def test_the_preview_shows_math_and_warns_of_a_response_that_looks_like_a_date(page):
    preview_sent_file(page)
    choose_encoding(page)
    choose_columns(page)
    expect(page.locator("#samples mfrac")).to_be_visible()
    expect(page.locator("#warnings")).to_contain_text("looks like a date")
    assert_accessible(page)


def test_a_score_that_is_no_number_stops_the_import_until_it_is_given_a_meaning(page):
    preview_sent_file(page)
    choose_encoding(page)
    choose_columns(page)
    expect(page.get_by_role("button", name="Import")).to_be_disabled()
    page.get_by_label("“2A”").select_option("2")
    expect(page.locator("#verdict")).to_contain_text("adds 3 responses and 3 human scores")
    expect(page.get_by_role("button", name="Import")).to_be_enabled()


def test_the_workbook_has_the_rows_as_they_were_sent_and_none_of_the_undone_import(page, project_url):
    page.goto(project_url)
    press(page, "Export")
    with download(page, "Download Excel workbook").path().open("rb") as file:
        rows = [[cells[at] for at in (1, 4, 7)] for _, cells in Table(file, "response")]
    assert rows == [["007", "половина, \\(\\frac{1}{2}\\)", "2"], ["008", "=48", "1"], ["009", "04-Mar", "0"]]


def test_an_archive_opens_as_a_new_project_with_its_history_of_imports(page, project_url):
    page.goto(project_url)
    press(page, "Export")
    archive = download(page, "Download the archive")
    page.goto("/")
    press(page, "Open a project's archive")
    page.get_by_label("Archive").set_input_files(archive.path())
    press(page, "Open as a new project")
    expect(page.locator("#imports")).to_contain_text("Undone by admin (archive")
    assert page.url != project_url
