"""Feedback by keyboard, across the join between two items."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, create_project, press, preview_file

QUIZ = """item,student_id,response,score
one,ada,a gap,
one,ben,no idea at all,1
two,ada,a battery,
two,ben,wires of copper,3
"""


@pytest.mark.parametrize(("route", "opening", "scoring"), [("queue", "c", ["0"]), ("board", "Shift+C", ["0", "Enter"])])
def test_a_comment_is_given_undone_and_reported(page, route, opening, scoring):
    project = create_project(page, f"Feedback in the {route}")
    preview_file(page, "quiz.csv", QUIZ.encode())
    with page.expect_navigation():
        press(page, "Import", exact=True)
    for key in ("one", "two"):  # An item that has no clusters yet would be left until last.
        page.goto(project)
        page.get_by_role("link", name=key, exact=True).click()
        expect(page.locator(".steps")).to_contain_text("2 responses")
        expect(page.locator("#jobs form")).to_have_count(0)
    page.goto(f"{project}{route}/")
    question, given = page.locator("#question"), page.locator("#feedback-given, .card-feedback")
    expect(question).to_contain_text("Question 1 of 2")
    page.keyboard.press(opening)
    page.keyboard.type("<i>Say</i> where: 1 u")
    assert_accessible(page)
    page.keyboard.press("Enter")
    for step in ("given", "undone"):
        expect(given).to_have_text("<i>Say</i> where: 1 u")
        for key in scoring:
            page.keyboard.press(key)
        expect(question).to_contain_text("Question 2 of 2")
        expect(given).to_have_text("")
        if step == "given":
            page.keyboard.press("u")
            expect(question).to_contain_text("Question 1 of 2")
    page.keyboard.press(opening)
    expect(page.get_by_label("<i>Say</i> where")).to_be_visible()
    page.goto(f"{project}student-reports/")
    assert_accessible(page)
    press(page, "I have read these")
    expect(page.locator(".student-report").first).to_contain_text("<i>Say</i> where: 1 u")
    assert_accessible(page)
