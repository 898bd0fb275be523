"""A whole project as one file: its `contents`, `writing` one, and `restoring` a project from one."""
