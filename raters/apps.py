from importlib import import_module

from django.apps import AppConfig


class RatersConfig(AppConfig):
    name = "raters"

    def ready(self) -> None:
        """Connects this app's answers to the signals that `scoring` and `clustering` send."""
        for module in ("limits", "examples", "seeding"):
            import_module(f"raters.{module}")
