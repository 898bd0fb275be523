from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "mptsite"

    def ready(self) -> None:
        # Tasks are sent through this app. It is loaded here so that the file commands never wait for Celery.
        import_module("mptsite.celery")
