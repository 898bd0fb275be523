"""A file as a school might send it, from its preview to an export and an archive."""

from playwright.sync_api import expect

from scoring.engine.tables.reading import Table
from tests.browser.steps import assert_accessible, press

SENT = (
    "Класс 7;;;\r\nНомер;Ответ;Заметка;Балл\r\n"
    "007;половина, \\(\\frac{1}{2}\\);длинная заметка учителя об этом ответе;2A\r\n008;=48;;1,0\r\n009;04-Mar;;0\r\n"
)


def upload(page, name, content):
    press(page, "Import responses")
    page.get_by_label("File", exact=True).set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    press(page, "Preview")


def test_preview_import_undo_export_and_archive(page):
    page.get_by_label("Name").fill("Fractions")
    press(page, "Create project")
    project = page.url
    upload(page, "half.csv", SENT.encode("cp1251"))
    expect(page.locator("#samples")).to_contain_text("çàìåòêà")
    page.get_by_label("Encoding").select_option("cp1251")
    expect(page.locator("#samples")).to_contain_text("заметка")
    for label, column in (("Response", "Ответ"), ("Response id", "Номер"), ("Score", "Балл")):
        page.get_by_label(label, exact=True).select_option(column)
    expect(page.locator("#problems tbody tr")).to_contain_text('"2A" is not a whole number')
    expect(page.locator("#samples mfrac")).to_be_visible()
    expect(page.locator(".notice.warning")).to_contain_text("looks like a date")
    expect(page.get_by_role("button", name="Import")).to_be_disabled()
    assert_accessible(page)
    page.get_by_label("“2A”").select_option("2")
    expect(page.locator("#verdict")).to_contain_text("adds 3 responses and 3 human scores")
    page.get_by_label("Item of all rows").fill("fraction")
    press(page, "Import", exact=True)
    expect(page.get_by_role("heading", level=1)).to_have_text("fraction")

    page.goto(project)
    note = "n" * 2000  # It makes the file large enough for jobs.
    later = "item,response_id,response,note\n" + "".join(f"fraction,{n:03},{n % 3},{note}\n" for n in range(9, 209))
    upload(page, "later.csv", later.encode())
    expect(page.locator("#verdict")).to_contain_text("adds 199 responses")
    press(page, "Import", exact=True)
    expect(page.locator(".steps")).to_contain_text("202 responses")
    page.goto(project)
    press(page, "Undo later.csv")
    press(page, "Undo the import")
    expect(page.locator("#imports")).to_contain_text("Undone by admin")

    press(page, "Export")
    with page.expect_download() as download:
        press(page, "Download Excel workbook")
    with download.value.path().open("rb") as file:
        rows = [[cells[at] for at in (1, 4, 7)] for _, cells in Table(file, "response")]
    assert rows == [["007", "половина, \\(\\frac{1}{2}\\)", "2"], ["008", "=48", "1"], ["009", "04-Mar", "0"]]
    with page.expect_download() as download:
        press(page, "Download the archive")
    page.goto("/")
    press(page, "Open a project's archive")
    page.get_by_label("Archive").set_input_files(download.value.path())
    press(page, "Open as a new project")
    expect(page.locator("#imports")).to_contain_text("Undone by admin (archive")
    assert page.url != project
