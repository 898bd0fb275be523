"""What this site changes in Django's own commands."""
