"""What the pages of a project and of an item offer each role, and how they put things."""

import pytest
from lxml import html

from scoring.engine.reading.reader import Reading
from scoring.templatetags.studio import formula_in_words, math_of
from tests.support import import_csv

AUTHORS_TABS = ["Items", "Imports", "Whole test", "Compare"]


def found(client, url, path):
    return html.fromstring(client.get(url).text).xpath(path)


@pytest.mark.parametrize(
    ("role", "names"),
    [
        (
            "owner",
            [
                "Items",
                "Students",
                *AUTHORS_TABS[1:],
                "Item analysis",
                "Findings",
                "Export",
                "Members",
                "Raters",
                "Audit log",
                "Delete",
            ],
        ),
        ("author", AUTHORS_TABS),
        ("developer", ["Items", "Item analysis", "Findings"]),
        ("rater", []),
    ],
)
def test_a_project_has_the_tabs_that_a_role_can_open(client, project, member, role, names):
    client.force_login(member(role, "visitor"))
    tabs = found(client, project.get_absolute_url(), "//nav[@aria-label='Project']/a")
    assert [tab.text for tab in tabs] == names
    for tab in tabs:
        assert found(client, tab.get("href"), "//nav/a[@aria-current]/text()") == [tab.text]


def test_an_items_page_sends_a_rater_straight_to_the_queue(client, item, member):
    def main_action(role):
        client.force_login(member(role))
        return found(client, item.get_absolute_url(), "//a[contains(@class, 'primary')]/text()")

    assert [main_action(role) for role in ("rater", "developer")] == [["Start rating"], ["Review clusters"]]


def test_removing_a_member_and_resetting_their_access_take_a_second_step(client, project, owner, member):
    member("rater")
    client.force_login(owner)
    buttons = found(client, f"/projects/{project.pk}/members/", "//tr[starts-with(td, 'rater')]//button")
    assert {button.text: bool(button.xpath("ancestor::details[not(@open)]")) for button in buttons} == {
        "Save": False,
        "Reset now": True,
        "Remove now": True,
    }


def test_long_ids_that_start_alike_are_told_apart(client, project, owner):
    import_csv(project, "response_id,response\n" + "".join(f"{'x' * 40}{n},48\n" for n in range(3)), item="q")
    client.force_login(owner)
    ids = found(client, f"/items/{project.items.get().pk}/responses/", "//tbody/tr/td[1]/a/text()")
    assert sorted(ids) == [f"{'x' * 11}…{'x' * 10}{n}" for n in range(3)]


def test_separate_numbers_do_not_read_as_a_mixed_one():
    assert math_of(Reading("I had 2 and then 1/2")) == "2; 1/2"


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("match(1) AND NOT mismatch", "all of piece 1 and nothing outside the maximum"),
        ("NOT match (2) OR mismatch(1)", "not all of piece 2 or something in forbidden region 1"),
        (
            "(match(1) OR match(2)) and not MISMATCH(3)",
            "(all of piece 1 or all of piece 2) and nothing in forbidden region 3",
        ),
    ],
)
def test_a_highlighting_rule_is_put_in_words(formula, words):
    assert formula_in_words(formula) == words


@pytest.mark.parametrize(
    ("page", "action"), [("test", "Choose a file to import"), ("comparisons", "Import scored responses")]
)
def test_a_tab_that_needs_items_says_so(client, project, owner, page, action):
    client.force_login(owner)
    actions = found(client, f"/projects/{project.pk}/{page}/", "//main//a/text() | //main//button/text()")
    assert actions == [action]
