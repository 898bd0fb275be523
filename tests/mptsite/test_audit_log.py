import pytest

from scoring.models import Event
from tests.support import publish


def test_the_log_has_who_did_what(client, item, owner, project):
    client.force_login(owner)
    members = f"/projects/{project.pk}/members/"
    client.post(members, {"username": "rater1", "role": "rater"})
    membership = f"{members}{project.memberships.get(role='rater').pk}/"
    for data in ({"role": "rater"}, {"role": "developer"}):
        client.post(membership, data)
    client.post(members, {"reset": "rater1"})
    client.post(membership, {"remove": ""})
    publish(item)
    assert [(event.created_by, event.text) for event in project.events.reverse()] == [
        (owner, "Created the project, as its owner."),
        (owner, "Added rater1, with a new account, as rater."),
        (owner, "Changed the role of rater1 from rater to item developer."),
        (owner, "Reset the access of rater1."),
        (owner, "Removed rater1."),
        (owner, "Published version 1 of q."),
    ]
    assert len(client.get(f"/projects/{project.pk}/log/?kind=publishing").context["page"]) == 1


@pytest.mark.parametrize(
    "url",
    [
        "/items/{item}/scores.csv",
        "/projects/{project}/scores.xlsx",
        "/items/{item}/evaluation/1/report.html",
        "/items/{item}/evaluation/1/rsmtool.zip",
        "/items/{item}/languages/report.html",
    ],
)
def test_every_download_of_data_is_recorded(client, item, owner, url):
    publish(item)
    client.force_login(owner)
    assert "attachment" in client.get(url.format(item=item.pk, project=item.project_id))["Content-Disposition"]
    assert Event.objects.filter(kind="export", created_by=owner).count() == 1
