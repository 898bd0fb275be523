"""Inviting many: the preview, the links to hand out, and the emails."""

import csv
import re
import socket
from base64 import b64decode
from smtplib import SMTPRecipientsRefused

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.mail.backends.locmem import EmailBackend
from lxml import html

from mptsite import configuration
from scoring.accounts.notices import send_invitations
from scoring.models import Membership, User
from scoring.projects.accounts import reset_access
from scoring.projects.members import add_member, create_project
from tests.pages import PageClient
from tests.signing_in import provider_environment

LINK = re.compile(r"http://testserver/password/[^<\s]+")


class Inviter:
    def __init__(self, browser, project):
        self.browser, self.project = browser, project
        self.address = f"/projects/{project.pk}/members/invite/"

    def post(self, **data):
        return self.browser.post(self.address, {"role": "rater", **data}, follow=True)

    def confirm(self, preview):
        return self.post(plan=html.fromstring(preview.content).xpath("//input[@name='plan']/@value")[0])

    def invite(self, pasted):
        return self.confirm(self.post(pasted=pasted))

    def send(self):
        send_invitations(self.project.pk, "http://testserver/")

    def notices(self):
        return list(Membership.with_invitations.exclude(email="").order_by("pk").values_list("notice", flat=True))


@pytest.fixture
def inviter(client, owner, project):
    client.force_login(owner)
    return Inviter(client, project)


@pytest.fixture
def mailer(inviter, settings):
    settings.EMAIL_HOST = "127.0.0.1"
    settings.DEFAULT_FROM_EMAIL = "studio@x.org"
    return inviter


def opens(link):
    return re.search(r"username is <strong>([^<]+)", PageClient().get(link, follow=True).text)[1]


def test_the_preview_says_what_each_line_will_do_and_only_that_is_done(inviter):
    User.objects.create_user("Rob")
    lines = {
        "Ann <Ann@x.org>, author": "Gets the new account ann@x.org",
        "o'brien@x.org": "Gets the new account obrien@x.org",
        "rob": "The account Rob exists",
        "ANN@x.org": "Line 1 has them already",
        "OWNER, rater": "owner is a member already, and stays owner",
        "cy@x": "is no email address",
        "Di Ray": "It has no email address",
        "Di\tRay": "It has no email address",
        "ed@x.org, boss": "is no role",
    }
    preview = inviter.post(pasted="\n".join(lines))
    rows = html.fromstring(preview.text).xpath("//table[@id='preview']/tbody/tr")
    for row, expected in zip(rows, lines.values(), strict=True):
        assert expected in row.text_content()
    assert User.objects.count() == 2
    inviter.confirm(preview)
    added = Membership.with_invitations.order_by("pk").values_list("user__username", "role", "is_accepted")[1:]
    assert list(added) == [("ann@x.org", "author", True), ("obrien@x.org", "rater", True), ("Rob", "rater", False)]


def test_links_are_shown_once_and_only_for_new_accounts(inviter):
    User.objects.create_user("rob")
    file = SimpleUploadedFile("team.csv", "username;rôle\nÉva;author\n-bob;\nrob;\n".encode("cp1252"))
    page = inviter.confirm(inviter.post(file=file))
    links = LINK.findall(page.text)
    assert list(map(opens, links)) == ["Éva", "-bob"]
    download = b64decode(re.search(r"text/csv;base64,([^\"]+)", page.text)[1]).decode("utf-8-sig")
    assert [row["link"] for row in csv.DictReader(download.splitlines())] == links
    assert not LINK.search(inviter.browser.get(inviter.address).text)
    assert not LINK.search(inviter.post(hand_out="").text)


def test_a_preview_that_has_become_untrue_is_shown_again(inviter):
    preview = inviter.post(pasted="ann\nbob")
    User.objects.create_user("bob")
    assert "The account bob exists" in inviter.confirm(preview).text
    assert Membership.with_invitations.count() == 1


def test_each_person_gets_one_email_with_only_their_own_link(mailer, mailoutbox):
    User.objects.create_user("rob@x.org")
    page = mailer.invite("ann@x.org; rob@x.org; cy")
    assert list(map(opens, LINK.findall(page.text))) == ["cy"]
    assert mailoutbox == []
    mailer.send()
    mailer.send()
    assert [email.to for email in mailoutbox] == [["ann@x.org"], ["rob@x.org"]]
    assert [list(map(opens, LINK.findall(email.body))) for email in mailoutbox] == [["ann@x.org"], []]


def test_a_refused_address_fails_alone(mailer, monkeypatch):
    def send_messages(backend, emails):
        if emails[0].to == ["ann@x.org"]:
            raise SMTPRecipientsRefused({})
        return 1

    monkeypatch.setattr(EmailBackend, "send_messages", send_messages)
    mailer.invite("ann@x.org bob@x.org")
    mailer.send()
    assert mailer.notices() == ["failed", "sent"]
    assert list(map(opens, LINK.findall(mailer.post(hand_out="").text))) == ["ann@x.org"]


def test_a_silent_server_loses_nothing(mailer, settings, mailoutbox):
    in_memory = settings.EMAIL_BACKEND
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_PORT = silent.getsockname()[1]
        settings.EMAIL_TIMEOUT = 0.1
        assert "2 invitations have not gone out" in mailer.invite("ann@x.org bob@x.org").text
        mailer.send()
    assert mailer.notices() == ["failed", "failed"]
    settings.EMAIL_BACKEND = in_memory
    mailer.post(resend="")
    mailer.send()
    assert len(mailoutbox) == 2


def test_a_reset_stops_an_email_that_waits(mailer, owner, mailoutbox):
    mailer.invite("wrong@x.org")
    reset_access(membership=mailer.project.memberships.get(role="rater"), by=owner)
    mailer.post(resend="")
    mailer.post(renew="")
    mailer.send()
    assert mailoutbox == []


def test_an_account_that_is_only_named_like_the_address_needs_the_link_sent_there(mailer, mailoutbox):
    holder = PageClient()
    holder.force_login(User.objects.create_user("ann@x.org"))
    mailer.invite("ann@x.org")
    mailer.send()
    address = f"/invitations/{Membership.with_invitations.get(is_accepted=False).pk}/"
    assert 'name="accept"' not in holder.get("/?invitation=guess").text
    holder.post(address, {"accept": "guess"})
    assert mailer.project.memberships.count() == 1
    page = holder.get(re.search(r"http://\S+", mailoutbox[0].body)[0])
    holder.post(address, {"accept": html.fromstring(page.text).xpath("//button[@name='accept']/@value")[0]})
    assert mailer.project.memberships.count() == 2


def test_someone_from_another_of_the_owner_s_projects_needs_no_link(inviter, owner):
    add_member(project=create_project(name="Other", owner=owner), username="ann@x.org", role="rater")
    assert "only with a link" not in inviter.post(pasted="ann@x.org").text


def test_after_a_reset_a_verified_address_no_longer_finds_the_account(inviter, owner):
    membership = add_member(project=create_project(name="Other", owner=owner), username="ann", role="rater")
    User.objects.filter(username="ann").update(email="ann@x.org")
    reset_access(membership=membership, by=owner)
    assert "Gets the new account ann@x.org" in inviter.post(pasted="ann@x.org").text


def test_inviting_again_renews_only_the_links_that_are_unused(mailer, mailoutbox):
    earlier = LINK.findall(mailer.invite("ann@x.org\nbob\ncy").text)
    mailer.send()
    PageClient().force_login(User.objects.get(username="cy"))
    assert list(map(opens, LINK.findall(mailer.post(renew="").text))) == ["bob"]
    mailer.send()
    assert opens(LINK.search(mailoutbox[1].body)[0]) == "ann@x.org"
    assert "no longer works" in PageClient().get(earlier[0], follow=True).text


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [
        ("MPT_OIDC_ISSUER", "http://id.example.org", "https address"),
        ("MPT_OIDC_CLIENT_SECRET", "", "also needs MPT_OIDC_CLIENT_SECRET"),
        ("MPT_LOCAL_SIGN_IN", "off", "nobody could sign in"),
        ("MPT_EMAIL_URL", "mail.example.org", "smtp"),
        ("MPT_EMAIL_URL", "smtp://ann:hidden/1@host", "%-encoded"),
        ("MPT_EMAIL_FROM", "", "sender"),
    ],
)
def test_a_bad_oidc_or_mail_setting_is_named_with_its_remedy(monkeypatch, name, value, remedy):
    def read_all():
        configuration.provider_apps()
        configuration.has_local_sign_in(has_provider=False)
        return configuration.mail_server()

    mail = {"MPT_EMAIL_URL": "smtp+tls://ann%40x.org:hidden@host", "MPT_EMAIL_FROM": "Studio <studio@x.org>"}
    for variable in (provider_environment("https://id.example.org") | mail).items():
        monkeypatch.setenv(*variable)
    assert read_all()[:4] == ("host", 587, "ann@x.org", "hidden")
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=remedy) as refusal:
        read_all()
    assert "hidden" not in str(refusal.value)
