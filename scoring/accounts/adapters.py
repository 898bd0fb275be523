"""Where django-allauth asks what this product wants."""

import logging
from hashlib import sha256
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from scoring.accounts.identities import free_username, link_identity, use_link
from scoring.engine.errors import InputError
from scoring.models import User

PROVIDER_ID = "oidc"
logger = logging.getLogger(__name__)
_NEWS = {
    "mfa/messages/totp_activated.txt": "Your second factor is on.",
    "mfa/messages/totp_deactivated.txt": "Your second factor is off.",
    "mfa/messages/recovery_codes_generated.txt": "You have new recovery codes.",
    "socialaccount/messages/account_connected_updated.txt": "Your account is linked.",
    "socialaccount/messages/account_disconnected.txt": "Your account is no longer linked.",
}


def provider_settings() -> dict[str, Any]:
    """Empty if single sign-on is not set up."""
    apps: list[dict[str, Any]] = settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APPS"]
    return apps[0] if apps else {}


def sign_in_context(request: HttpRequest) -> dict[str, Any]:
    """Tells every template which ways of signing in there are."""
    return {"has_passwords": settings.MPT_LOCAL_SIGN_IN, "provider_name": provider_settings().get("name", "")}


def refusal(request: HttpRequest, reason: str) -> HttpResponse:
    """Leads back to where a sign-in or a linking began, and says why it did not happen."""
    messages.error(request, reason)
    return redirect("mfa_index" if request.user.is_authenticated else "account_login")


def provider_failure(request: HttpRequest, error: object) -> HttpResponse:
    """The page gives no details, which are for whoever runs the server."""
    logger.warning("Single sign-on failed: %r", error)
    return refusal(request, "Single sign-on did not work. Try again, and if it fails, tell whoever runs this server.")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "incorrect_password": "That is not your password.",
        "too_many_login_attempts": "There were too many wrong attempts. Wait a quarter of an hour.",
    }

    def add_message(self, request: HttpRequest, level: int, message_template: str = "", *_: Any, **more: Any) -> None:
        if text := more.get("message") or _NEWS.get(message_template):
            messages.add_message(request, messages.SUCCESS if level == messages.INFO else level, text)

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        return refusal(request, "That account is closed.")

    def get_reauthentication_methods(self, user: User) -> list[dict[str, Any]]:
        """A password alone must not remove a second factor, or show its recovery codes."""
        methods = super().get_reauthentication_methods(user)
        by_code = [method for method in methods if method["id"] == "mfa_reauthenticate"]
        return by_code or (methods if settings.MPT_LOCAL_SIGN_IN else [])

    def is_reauthentication_required(self, *, app: str, **_: Any) -> bool:
        """Someone who has only the provider has nothing that we could ask for."""
        return bool(self.get_reauthentication_methods(self.request.user))


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> User:
        """Runs at every sign-in, before the identity is looked up."""
        # Another provider may give the same id to someone else.
        subject = f"{provider_settings()['settings']['server_url']} {sociallogin.account.uid}"
        sociallogin.account.uid = sha256(subject.encode()).hexdigest()
        # The library takes text for granted, but a provider may give a staff number as the username.
        claims = {name: str(value) for name, value in data.items() if isinstance(value, str | int)}
        user: User = super().populate_user(request, sociallogin, claims)
        verified = [address.email for address in sociallogin.email_addresses if address.verified]
        # The library would blank `user.username` if someone has it.
        address = user.email if verified else user.email.partition("@")[0]
        sociallogin.wanted_name = user.username or address or user.first_name
        user.email = user.email.lower() if verified else ""
        sociallogin.verified_email = user.email
        sociallogin.email_addresses = []  # So the library never compares them with those of other accounts.
        return user

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        try:
            if link := sociallogin.state.get("data"):
                sociallogin.user = use_link(identity=sociallogin.account, **link)
            elif sociallogin.state.get("process") == AuthProcess.CONNECT and isinstance(request.user, User):
                link_identity(identity=sociallogin.account, user=request.user)
                sociallogin.user = request.user
        except InputError as error:
            raise ImmediateHttpResponse(refusal(request, str(error))) from error
        User.objects.filter(pk=sociallogin.user.pk).update(email=sociallogin.verified_email)

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: Any, form: object = None) -> User:
        user: User = sociallogin.user
        user.username = free_username(sociallogin.wanted_name)
        user.is_admitted = False
        user.save()
        link_identity(identity=sociallogin.account, user=user)
        return user

    def validate_disconnect(self, account: object, accounts: Any) -> None:
        if not settings.MPT_LOCAL_SIGN_IN and accounts.count() == 1:
            raise ValidationError("Passwords are turned off on this server, so you could not sign in again.")

    def on_authentication_error(
        self, request: HttpRequest, provider: object, error: str = "", exception: object = None, **_: Any
    ) -> None:
        if error == AuthError.CANCELLED:
            raise ImmediateHttpResponse(refusal(request, "Single sign-on was cancelled, or your provider refused it."))
        reason = exception or request.GET.get("error") or "The sign-in was too old, or began in another browser."
        raise ImmediateHttpResponse(provider_failure(request, reason))
