import pytest

from tests.support import import_csv

TEXTS = ["Собака (1)", "ÜBER 50%", "Σύνολο", "a_b", "Élève", "E\u0301le\u0300ve"]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("СОБАКА (", [0]),
        ("über 50%", [1]),
        ("σύνολο", [2]),
        ("A_B", [3]),
        ("%", [1]),
        ("_", [3]),
        ("ü.*", []),
        ("élève", [4, 5]),
    ],
)
def test_the_page_and_the_api_ignore_case_in_any_script_and_take_no_patterns(
    caller, client, project, owner, words, found
):
    import_csv(project, "\n".join(["response", *TEXTS]), item="q", scale=(0, 1))
    path = f"items/{project.items.get().pk}/responses/"
    client.force_login(owner)
    on_the_page = [each.text for each in client.get(f"/{path}", {"search": words}).context["page"]]
    assert on_the_page == [each["text"] for each in caller.listed(path, search=words)] == [TEXTS[n] for n in found]
