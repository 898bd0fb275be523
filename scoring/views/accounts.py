"""Signing in, and choosing or changing a password."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import (
    INTERNAL_RESET_SESSION_TOKEN,
    LoginView,
    PasswordChangeView,
    PasswordResetConfirmView,
)
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from scoring.forms import errors_on
from scoring.models import User
from scoring.projects.accounts import LINK_LIFE, choose_password, password_link


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That username and password do not match. Capital letters matter in the password."
    }

    def clean_username(self) -> str:
        """Spells it as the account does, so that all spellings count towards one lock-out."""
        written: str = self.cleaned_data["username"]
        user = User.objects.named(written).first()
        return user.username if user else written

    def confirm_login_allowed(self, user: Any) -> None:
        super().confirm_login_allowed(user)
        if user.given_password_expires_at and user.given_password_expires_at <= timezone.now():
            raise forms.ValidationError("That temporary password has expired. Ask for your access to be reset.")


class SignInView(LoginView):
    form_class = SignInForm

    def form_valid(self, form: Any) -> HttpResponse:
        user = form.get_user()
        return redirect(password_link(user)) if user.has_given_password else super().form_valid(form)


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
    def clean_new_password1(self) -> str:
        """Without the old password, the form must not tell whether the new one is a right guess of it."""
        return super().clean_new_password1() if "old_password" in self.cleaned_data else self.data["new_password1"]


class PasswordView(PasswordChangeView):
    template_name = "registration/password.html"
    form_class = ChangedPasswordForm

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

    def form_valid(self, form: Any) -> HttpResponse:
        if not form.try_saving():
            return self.form_invalid(form)
        del self.request.session[INTERNAL_RESET_SESSION_TOKEN]
        login(self.request, form.user, "django.contrib.auth.backends.ModelBackend")
        messages.success(self.request, f"Your password is saved. You are signed in as {form.user}.")
        return redirect("projects")
