"""The default cache, which is the only one that django-allauth can use."""

from typing import Any

from django.core.cache import caches
from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache

# How its keys begin: those of its counts of wrong codes and passwords, and of the codes that have been used.
_SIGN_IN_PREFIX = "allauth"


class SharedForSignIn(LocMemCache):
    """Passes what limits sign-ins to the database, so that it holds across processes and restarts.

    All else stays in this process's memory, since it is large, and may quote students who are later deleted.
    """

    def add(self, key: str, *arguments: Any, **options: Any) -> bool:
        return self._keeper(key).add(key, *arguments, **options)

    def get(self, key: str, *arguments: Any, **options: Any) -> Any:
        return self._keeper(key).get(key, *arguments, **options)

    def set(self, key: str, *arguments: Any, **options: Any) -> None:
        self._keeper(key).set(key, *arguments, **options)

    def delete(self, key: str, *arguments: Any, **options: Any) -> bool:
        return self._keeper(key).delete(key, *arguments, **options)

    def _keeper(self, key: str) -> BaseCache:
        return caches["sign-in"] if key.startswith(_SIGN_IN_PREFIX) else super()  # type: ignore[return-value]
