from django.urls import reverse

from authoring.drafts.drafts import create_draft
from tests.support import rubric, trait


def test_a_draft_s_stress_test_names_what_gets_through(client, item, owner):
    client.force_login(owner)
    draft = create_draft(item=item, user=owner, rubric=rubric(trait("Length", [{"min_words": 3}], points=2)))
    kinds = {kind["gaming"]: kind for kind in client.get(reverse("api-stress", args=[draft.pk])).json()["kinds"]}
    shortest = kinds["off_topic"]["undeserved"][0]
    assert (shortest["machine_score"], shortest["at_most"]) == (2, 0)
    assert shortest["through"] == ["“Length”: at least 3 words"]
