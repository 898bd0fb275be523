from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpResponse
from django.urls import reverse_lazy

from scoring.projects.access import signed_in


class PasswordView(SuccessMessageMixin[PasswordChangeForm], PasswordChangeView):
    template_name = "registration/password.html"
    success_url = reverse_lazy("projects")
    success_message = "Your password is changed."

    def form_valid(self, form: PasswordChangeForm) -> HttpResponse:
        signed_in(self.request).has_given_password = False  # The form saves the user.
        return super().form_valid(form)
