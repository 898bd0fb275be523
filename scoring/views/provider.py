"""The way to the single sign-on provider and back."""

from allauth.account.decorators import reauthentication_required
from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount import views as social
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.base import AuthProcess
from allauth.socialaccount.providers.openid_connect import views as openid_connect
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from requests import RequestException

from scoring.accounts.adapters import PROVIDER_ID, provider_failure, provider_settings

# The library lets these out if the provider cannot be reached, or if its description lacks an address.
_FAILURES = (RequestException, KeyError)


def go_to_provider(
    request: HttpRequest, *, process: str = AuthProcess.LOGIN, link: dict[str, object] | None = None
) -> HttpResponse:
    """Answers a form with a page that moves on to the provider. `link` is that of an invitation or a reset.

    A redirect would not do: the security policy's form-action stops a form that is redirected to another site.
    """
    _require_provider()
    provider = get_adapter().get_provider(request, PROVIDER_ID)
    try:
        address = provider.redirect(request, process, next_url=get_next_redirect_url(request), data=link).url
    except _FAILURES as error:
        return provider_failure(request, error)
    response = render(request, "socialaccount/leaving.html", {"address": address})
    response["Refresh"] = f"0; url={address}"
    return response


@login_not_required
@require_POST
def sign_in(request: HttpRequest) -> HttpResponse:
    """Begins a sign-in through the provider."""
    return go_to_provider(request)


@require_POST
def link_account(request: HttpRequest) -> HttpResponse:
    """Begins to link the account that is signed in."""
    _require_provider()
    response: HttpResponse = reauthentication_required(go_to_provider)(request, process=AuthProcess.CONNECT)
    return response


def connections(request: HttpRequest) -> HttpResponse:
    """The page on which an account is linked and unlinked."""
    _require_provider()
    response: HttpResponse = reauthentication_required(social.connections)(request)
    return response


@login_not_required
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    """Where the provider sends people back to."""
    try:
        response: HttpResponse = openid_connect.callback(request, provider_id)
    except _FAILURES as error:
        return provider_failure(request, error)
    return response


def _require_provider() -> None:
    if not provider_settings():
        raise Http404
