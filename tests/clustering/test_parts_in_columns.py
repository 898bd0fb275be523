from scoring.display.responses import show_responses
from tests.support import import_csv, run_jobs

TABLE = "response_id,response,part a,part b\nr1,see my answers,7,12\nr2,see my answers,12,7\nr3,see my answers,7,12\n"


def test_parts_beside_a_response_are_clustered_and_shown_with_it(project):
    import_csv(project, TABLE, item="shop")
    run_jobs()
    item = project.items.get(key="shop")
    clusters = dict(item.responses.values_list("key", "member__cluster"))
    assert clusters["r1"] == clusters["r3"] != clusters["r2"]
    [shown] = show_responses(item, item.responses.filter(key="r2"), scored=False)
    assert "(a) 12" in shown.html
