"""A new rater's way to live work, against the real server."""

from playwright.sync_api import expect

from tests.browser.steps import choose_password, create_project, import_item, press

AGREED = {
    "the switch is open": 1,
    "a wire has come loose": 1,
    "there is a gap in the circuit": 1,
    "no path leads back to the battery": 1,
    "purple monkeys": 0,
    "it rained on Tuesday": 0,
    "because I said so": 0,
    "ask somebody else": 0,
}
LIVE = "the filament burnt out"


def test_a_rater_qualifies_and_then_gets_live_work(page):
    project = create_project(page, "Centre")
    rows = "".join(f"q,{text},{score}\n" for text, score in AGREED.items())
    item = import_item(page, f"item,response,score\n{rows}q,{LIVE},\n", responses=9)
    page.goto(f"{item}examples/propose/?purpose=qualifying&count=6")  # The other two are held out.
    press(page, "Add the ticked")
    expect(page.get_by_text("Added 6 responses.")).to_be_visible()
    page.goto(f"{item}standard/")
    page.get_by_label("must pass").check()
    page.get_by_label("in one attempt").fill("3")
    press(page, "Save")
    expect(page.get_by_text("The standard is saved.")).to_be_visible()
    page.goto(f"{project}members/")
    page.get_by_label("Username").fill("newcomer")
    press(page, "Add member")
    link = page.locator("#new-link").inner_text()
    page.context.clear_cookies()
    choose_password(page, link, "plums in the icebox")

    page.goto(f"{item}board/")
    expect(page.locator("#shown")).to_contain_text("You need to pass the qualifying set")
    press(page, "Back to your work")
    press(page, "Qualify", exact=True)
    press(page, "Start the attempt")
    for number in (1, 2, 3):
        expect(page.locator(".heading")).to_contain_text(f"{number} of 3")
        press(page, f"Score {AGREED[page.locator('#shown .response').inner_text()]}")
    press(page, "Start rating")
    expect(page.locator(".board-card")).to_contain_text(LIVE)
