"""Making, finding and revoking API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from api.models import Token
from scoring.db.prepared import prepared
from scoring.engine.errors import InputError
from scoring.models import Project, User
from scoring.signals import member_removed

PREFIX = "mpt_"
MOST_TOKENS = 100
_USE_NOTED_EVERY = timedelta(minutes=1)


def create_token(
    *, user: User, name: str, scope: str = Token.Scope.FULL, project: Project | None = None, days: int | None = None
) -> tuple[Token, str]:
    """With its secret, which cannot be had again."""
    if user.has_given_password:  # Or whoever gave it could make a token that outlasts it.
        raise InputError("Someone else has seen your password. Change it first, under Account.")
    if user.tokens.filter(revoked_at=None).count() >= MOST_TOKENS:
        raise InputError(f"You have {MOST_TOKENS} tokens. Revoke one first.")
    secret = PREFIX + secrets.token_urlsafe(32)
    expiry = timezone.now() + timedelta(days=days) if days else None
    details = {"name": name, "scope": scope, "project": project, "expires_at": expiry}
    return user.tokens.create(digest=_digest(secret), hint=secret[: len(PREFIX) + 4], **details), secret


def find_token(secret: str) -> Token | None:
    return next(iter(_tokens_with(_digest(secret))), None)


@prepared
def _tokens_with(digest: str) -> QuerySet[Token]:
    return Token.objects.select_related("user").filter(digest=digest)


def note_use(token: Token) -> None:
    now = timezone.now()
    if not token.used_at or now - token.used_at > _USE_NOTED_EVERY:
        Token.objects.filter(pk=token.pk).update(used_at=now)


def revoke_token(token: Token) -> None:
    Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now())


@receiver(member_removed)
def end_tokens_in_project(user: User, project: Project, **_: object) -> None:
    """Closes the project to the tokens that the user has now, even if they become a member again."""
    tokens = user.tokens.filter(revoked_at=None)
    tokens.filter(project=project).update(revoked_at=timezone.now())
    for token in tokens.filter(project=None):
        token.lost_projects.add(project)


def _digest(secret: str) -> str:
    """A secret has 256 random bits, so a slow hash would add nothing but delay."""
    return hashlib.sha256(secret.encode()).hexdigest()
