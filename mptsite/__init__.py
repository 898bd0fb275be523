"""Wiring only: settings, URLs, the Celery app, the `mpt` command and the demo."""
