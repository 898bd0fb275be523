"""Learning runs, as jobs."""

TASK_NAME = "authoring.help_with"
