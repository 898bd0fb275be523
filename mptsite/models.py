from django.db import models


class Submission(models.Model):
    """A form that a browser has just sent, as `mptsite.repeated_forms` describes. It is of use for seconds only."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    browser = models.CharField(max_length=64)
    reply = models.BinaryField(null=True, help_text="Encrypted. Empty while the form is being carried out.")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.fingerprint


class SignInCacheEntry(models.Model):
    """The table of Django's database cache, for `mptsite.caches`. As a model, it is made along with all the others."""

    cache_key = models.CharField(max_length=255, primary_key=True)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.cache_key
