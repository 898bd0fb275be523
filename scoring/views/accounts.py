"""Signing in, and choosing or changing a password."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.internal.flows.login import record_authentication
from allauth.account.utils import perform_login
from allauth.mfa.base import views as mfa
from allauth.mfa.totp.views import ActivateTOTPView
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import INTERNAL_RESET_SESSION_TOKEN, PasswordChangeView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone

from scoring.forms import errors_on
from scoring.models import User
from scoring.projects.accounts import LINK_LIFE, choose_password, password_link
from scoring.views.provider import go_to_provider


def _sign_in(request: HttpRequest, user: User, next_url: str | None = None, news: str = "") -> HttpResponse:
    """Always through django-allauth, which first asks for any second factor."""
    if request.user.is_authenticated:  # It asks only someone who is signed out.
        logout(request)
    if news:
        messages.success(request, news)
    response: HttpResponse = perform_login(request, user, redirect_url=next_url)
    return response


class SignInForm(AuthenticationForm):
    """For django-allauth's sign-in view. Unlike that library's form, it knows our usernames and temporary passwords."""

    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That username and password do not match. Capital letters matter in the password."
    }

    def clean_username(self) -> str:
        """Spells it as the account does, so that all spellings count towards one lock-out."""
        written: str = self.cleaned_data["username"]
        user = User.objects.named(written).first()
        return user.username if user else written

    def clean(self) -> dict[str, Any]:
        if not settings.MPT_LOCAL_SIGN_IN:
            raise forms.ValidationError("Passwords are turned off on this server.")
        return super().clean()

    def confirm_login_allowed(self, user: Any) -> None:
        super().confirm_login_allowed(user)
        if user.given_password_expires_at and user.given_password_expires_at <= timezone.now():
            raise forms.ValidationError("That temporary password has expired. Ask for your access to be reset.")

    def login(self, request: HttpRequest, redirect_url: str | None = None) -> HttpResponse:
        """Signs in, unless the password is a temporary one, which leads only to the choice of another."""
        user: Any = self.get_user()
        return redirect(password_link(user)) if user.has_given_password else _sign_in(request, user, redirect_url)


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]  # It takes no argument at run time.
    def clean_new_password1(self) -> str:
        password: str = self.cleaned_data["new_password1"]
        if self.user.check_password(password):
            raise forms.ValidationError("That is the password that you have now. Choose another.")
        return password

    def try_saving(self) -> bool:
        """Returns whether the password was saved. If not, the form says why."""
        with errors_on(self):
            choose_password(user=self.user, password=self.cleaned_data["new_password1"])
        return not self.errors


class ChangedPasswordForm(NewPasswordForm, PasswordChangeForm):
    def clean_old_password(self) -> str:
        """Through django-allauth, which limits the guesses of someone who has found a browser signed in."""
        password: str = self.cleaned_data["old_password"]
        if not get_adapter().reauthenticate(self.user, password):
            raise get_adapter().validation_error("incorrect_password")
        return password

    def clean_new_password1(self) -> str:
        """Without the old password, the form must not tell whether the new one is a right guess of it."""
        return super().clean_new_password1() if "old_password" in self.cleaned_data else self.data["new_password1"]


class PasswordView(PasswordChangeView):
    template_name = "registration/password.html"
    form_class = ChangedPasswordForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not settings.MPT_LOCAL_SIGN_IN:
            return redirect("mfa_index")
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if not form.try_saving():
            return self.form_invalid(form)
        update_session_auth_hash(self.request, form.user)
        messages.success(self.request, "Your password is changed.")
        return redirect("projects")


class ChoosePasswordView(PasswordResetConfirmView):
    """Where the link of an invitation or a reset leads."""

    template_name = "registration/choose_password.html"
    form_class = NewPasswordForm
    extra_context = {"link_days": LINK_LIFE.days}

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.user and "provider" in request.POST:
            link = {"user_id": self.user.pk, "token": request.session[INTERNAL_RESET_SESSION_TOKEN]}
            return go_to_provider(request, link=link)
        return super().post(request, *args, **kwargs) if settings.MPT_LOCAL_SIGN_IN else redirect(request.path)

    def form_valid(self, form: Any) -> HttpResponse:
        if not form.try_saving():
            return self.form_invalid(form)
        del self.request.session[INTERNAL_RESET_SESSION_TOKEN]
        return _sign_in(self.request, form.user, news=f"Your password is saved. Your username is {form.user}.")


class SecondFactorSetupView(ActivateTOTPView):  # type: ignore[misc]
    def form_valid(self, form: Any) -> HttpResponse:
        """The code just typed also opens the recovery codes. Asked for another, people might never see them."""
        response: HttpResponse = super().form_valid(form)
        record_authentication(self.request, form.user, "mfa", reauthenticated=True)
        return response


@login_not_required
def ask_for_code(request: HttpRequest) -> HttpResponse:
    """The library's view fails on a form without a code, which it takes for that of a security key."""
    if request.method == "POST" and "code" not in request.POST:
        return redirect(request.path)
    response: HttpResponse = mfa.authenticate(request)
    return response
