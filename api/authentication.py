"""Who is calling, and what their token lets them do."""

from typing import TYPE_CHECKING

from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from api.models import Token
from api.tokens import find_token, note_use
from scoring.models import User

if TYPE_CHECKING:  # That module loads this one, through the settings.
    from rest_framework.views import APIView


def is_from_editor(request: Request) -> bool:
    """The editor's own calls have no token. They are not throttled, and their errors are in the form that it reads."""
    view = (request.parser_context or {}).get("view")
    return getattr(view, "serves_editor", False) and "Authorization" not in request.headers


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None  # A proxy's own sign-in may have put something else there.
        token = find_token(secret.strip())
        if not token or not token.user.is_active:
            raise AuthenticationFailed("This token is not known.")
        if token.revoked_at or token.has_expired:
            raise AuthenticationFailed(f"This token {'was revoked' if token.revoked_at else 'has expired'}.")
        note_use(token)
        return token.user, token

    def authenticate_header(self, request: Request) -> str | None:
        return None if is_from_editor(request) else "Bearer"


class PageSession(SessionAuthentication):
    """For the editor, and for trying requests on the schema's page."""


class WithinScope(BasePermission):
    def has_permission(self, request: Request, view: "APIView") -> bool:
        if not isinstance(token := request.auth, Token) or token.scope == Token.Scope.FULL:
            return True
        if token.scope == Token.Scope.READ:
            is_allowed = request.method in SAFE_METHODS
        else:
            is_allowed = request.method in getattr(view, "delivery_methods", ())
        if not is_allowed:
            raise PermissionDenied(f'This token is limited to "{token.get_scope_display()}".')
        return True
