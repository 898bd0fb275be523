"""A script that makes a project with its people in a server's database, and prints how each of them signs in."""

import json

import django

django.setup()

from django.test import Client  # noqa: E402

from api.tokens import create_token  # noqa: E402
from scoring.models import Membership, Role, User  # noqa: E402
from scoring.projects.members import create_project  # noqa: E402


def sign_in(user):
    client = Client()
    client.force_login(user)
    cookies = {"sessionid": client.cookies["sessionid"].value, "csrftoken": "c" * 32}
    return {"name": user.username, "token": create_token(user=user, name="Tests")[1], "cookies": cookies}


owner = User.objects.create_user("owner")
project = create_project(name="Pilot", owner=owner)
people = {"owner": [sign_in(owner)]}
for role in (Role.RATER, Role.AUTHOR):
    users = [User.objects.create_user(f"{role}{number}") for number in range(4)]
    Membership.objects.bulk_create(Membership(project=project, user=user, role=role) for user in users)
    people[role] = list(map(sign_in, users))
print(json.dumps({"project": project.pk, "people": people}))
