"""API tokens, of which only digests are stored, and receipts for forms."""

from django.conf import settings
from django.db import models


class Token(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=80, help_text="What will use it, such as “nightly export”.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class Receipt(models.Model):
    """The last form that a browser sent, kept for a few minutes. Its first three fields are keyed digests."""

    request = models.CharField(max_length=64, primary_key=True)
    browser = models.CharField(max_length=64)
    #: The session that the answer left the browser with.
    session = models.CharField(max_length=64)
    #: Where the answer led; empty until it has been given.
    location = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Receipt of {self.created}"
