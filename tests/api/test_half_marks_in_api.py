import json

from tests.api.calling import Follower, error_of


def test_half_marks_go_in_and_come_out_exactly(caller, project):
    made = caller.post(f"projects/{project.pk}/items/", {"key": "q", "max_score": 2.5})
    assert json.dumps([made["min_score"], made["max_score"], made["step"]]) == "[0, 2.5, 0.5]"
    item = project.items.get()
    first, second = (caller.deliver(item, key, key)["id"] for key in "ab")
    caller.post(f"responses/{first}/ratings/", {"score": 1.5})
    caller.post(f"responses/{second}/ratings/", {"score": 2.0})
    assert json.dumps([change["score"] for change in Follower(caller, project).catch_up()]) == "[1.5, 2]"
    assert [row["response_id"] for row in caller.listed(f"items/{item.pk}/responses/", score=1.5)] == ["a"]
    assert caller.get(f"items/{item.pk}/progress/")["by_score"]["1.5"] == 1
    for score in (1.25, 1.3, "1.5", True):
        assert error_of(caller.send("POST", f"responses/{first}/ratings/", {"score": score}))[2] == "score"
    assert caller.send("PATCH", f"items/{item.pk}/", {"step": 1, "max_score": 2}).status_code == 422
    assert error_of(caller.send("PATCH", f"items/{item.pk}/", {"step": 0.75}))[2] == "step"
