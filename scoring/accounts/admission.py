"""Anyone at the provider can get an account, so it can do nothing until its holder accepts an invitation."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from scoring.accounts.urls import urlpatterns
from scoring.models import User

_ALLOWED = {route.name for route in urlpatterns} | {"invitation", "health"}


class AdmissionRequired(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_: object) -> None:
        if not isinstance(request.user, User) or request.user.is_admitted:
            return
        route = request.resolver_match.url_name if request.resolver_match else None
        if route not in _ALLOWED and not (route == "projects" and request.method == "GET"):
            raise PermissionDenied("You can do this once you have accepted an invitation to a project.")
