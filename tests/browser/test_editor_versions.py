"""Publishing, and what can be done with versions."""

from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, open_tab, press, publish


def test_publish_compare_restore_and_print(drafted):
    wrong = drafted.locator("#cell-2-1").inner_text()
    publish(drafted, 1)
    open_tab(drafted, "Rubric")
    press(drafted, "Edit a copy")
    drafted.get_by_label("Math rule").last.press("Enter")
    drafted.keyboard.type("16+16")
    press(drafted, "Publish…")
    expect(drafted.locator(".differences")).to_contain_text("+ Added Rule: 16 + 16")
    press(drafted, f"{wrong} from 1 to 2")
    expect(drafted.locator("#changes article")).to_have_count(int(wrong))
    expect(drafted.locator("#changes article").first).to_contain_text("now earns “Method”, with “sixteen plus sixteen”")
    assert_accessible(drafted)
    press(drafted, "Back to the editor")
    publish(drafted, 2)

    press(drafted, "Scoring guide")
    expect(drafted.locator(".guide")).to_contain_text("2 × 16, or 16 + 16")
    expect(drafted.locator("section", has_text="Responses that score 1")).to_contain_text("it is 48")
    assert_accessible(drafted)
    assert drafted.pdf().startswith(b"%PDF")

    open_tab(drafted, "Rubric")
    assert_accessible(drafted)
    press(drafted, "Changes")
    drafted.get_by_label("From").select_option("v2")
    drafted.get_by_label("To", exact=False).last.select_option("v1")
    press(drafted, "Compare")
    expect(drafted.locator("#changes")).to_contain_text(f"{wrong} broken")
    assert_accessible(drafted)

    open_tab(drafted, "Rubric")
    press(drafted, "Restore…")
    expect(drafted.locator(".differences")).to_contain_text("− Removed Rule: 16 + 16")
    press(drafted, "Publish and score all responses")
    open_tab(drafted, "Rubric")
    expect(drafted.locator("tr", has_text="3").filter(has_text="Download").first).to_contain_text(
        "Restored from version 1"
    )


def test_a_rubric_travels_as_a_file_and_as_a_copy(drafted):
    with drafted.expect_download() as download:
        press(drafted, "Download")
    open_tab(drafted, "Rubric")
    drafted.get_by_label("Rubric file").set_input_files(download.value.path())
    press(drafted, "Open as a draft")
    expect(drafted.get_by_label("Math rule").last).to_have_value("2*16")
    open_tab(drafted, "Rubric")
    drafted.get_by_role("link", name="Copy to an item").first.click()
    target = drafted.get_by_role("option", name="Seedlings").get_attribute("value")
    drafted.get_by_label("To the item").select_option(target)
    assert_accessible(drafted)
    press(drafted, "Copy and open it")
    expect(drafted.get_by_role("navigation", name="Breadcrumbs")).to_contain_text("Demo")
    expect(drafted.get_by_label("Math rule").last).to_have_value("2*16")
