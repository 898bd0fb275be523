"""The board's keys, against the real server."""

from playwright.sync_api import expect

from tests.browser.steps import (
    assert_accessible,
    assert_fits,
    create_project,
    exported_rows,
    import_item,
    open_tab,
    press,
)

KNOWN = "a gap in the circuit,1\nthe circuit has a gap,1\nthe battery is weak,0\na weak battery,0\n"
NEW = "there is a gap in the circuit now,\nthe battery was very weak today,\n<b>weak</b> battery inside,\n"


def test_a_screen_is_corrected_confirmed_and_undone_by_keyboard(page):
    create_project(page, "Board")
    url = import_item(
        page, "item,response,score\n" + "".join(f"q,{row}\n" for row in (KNOWN + NEW).splitlines()), responses=7
    )
    open_tab(page, "Review")
    press(page, "Start rating")
    marks = page.locator(".card-mark b")
    expect(marks).to_have_text(["1", "0", "0"])
    assert_accessible(page)
    assert_fits(page)
    for key, expected in [("b", "110"), ("c", "111"), ("u", "110"), ("ArrowLeft", "110"), ("0", "100"), ("a", "000")]:
        page.keyboard.press(key)
        expect(marks).to_have_text(list(expected))
    page.reload()
    expect(marks).to_have_text(["0", "0", "0"])
    page.keyboard.press("Shift+O")
    page.keyboard.press("Enter")
    expect(page.locator("#said")).to_have_text("Saved 3 scores.")
    page.keyboard.press("u")
    expect(marks).to_have_text(["Off topic", "0", "0"])
    page.keyboard.press("1")
    page.keyboard.press("Enter")
    expect(page.locator("#said")).to_have_text("Saved 3 scores.")
    page.goto(url)
    rated = [(row["final_score"], row["source"]) for row in exported_rows(page)[4:]]
    assert rated == [("1", "cluster"), ("0", "cluster"), ("0", "cluster")]
