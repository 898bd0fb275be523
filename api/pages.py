"""The page where a person makes and revokes tokens, and the schema with its browsable page."""

from functools import cache
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularAPIView

from api.models import Token
from api.tokens import create_token, revoke_token
from scoring.forms import errors_on
from scoring.models import Project, User
from scoring.projects.access import signed_in
from scoring.views.shown_once import redirect_with_secret, render_with_secret


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="What will use it, such as a test-delivery system.")
    scope = forms.ChoiceField(
        label="It may", choices=Token.Scope.choices, help_text="Never more than your role allows."
    )
    project = forms.ModelChoiceField(Project.objects.none(), required=False, empty_label="All of yours")
    days = forms.TypedChoiceField(
        label="It expires",
        choices=[(30, "In 30 days"), (90, "In 90 days"), (365, "In a year"), ("", "Never")],
        coerce=int,
        empty_value=None,
        required=False,
        initial=365,
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        projects = Project.objects.filter(pk__in=user.memberships.values("project"))
        self.fields["project"].queryset = projects  # type: ignore[attr-defined]


def tokens(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = TokenForm(request.POST or None, user)
    if form.is_valid():
        with errors_on(form):
            token, secret = create_token(user=user, **form.cleaned_data)
            return redirect_with_secret(request, name=token.name, hint=token.hint, secret=secret)
    listed = user.tokens.select_related("project").prefetch_related("lost_projects")
    listed = listed.order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    return render_with_secret(request, "api/tokens.html", {"form": form, "tokens": listed[:200]})


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(signed_in(request).tokens, pk=token_id)
    revoke_token(token)
    messages.success(request, f"The token “{token}” is revoked.")
    return redirect("tokens")


@cache
def _schema() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


class _Cached(SchemaGenerator):
    """Anyone may ask for the schema, and it takes a good part of a second to make."""

    def get_schema(self, request: object = None, public: bool = False) -> Any:
        return _schema()


class SchemaView(SpectacularAPIView):
    authentication_classes = ()
    generator_class = _Cached


@login_not_required
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html")
