"""The people in a project, and the links that let them in."""

from django.conf import settings
from django.db import models

from annotate.projects.models.projects import Project, Role, between


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=12, choices=Role, default=Role.ANNOTATOR)
    #: How many gold pairs the queue gives this person as practice before real work.
    practice_pairs = models.PositiveSmallIntegerField(default=0, validators=between(0, 100))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} in {self.project}"


class Invitation(models.Model):
    """A link that admits one person. Only its digest is stored."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=12, choices=Role, default=Role.ANNOTATOR)
    practice_pairs = models.PositiveSmallIntegerField(
        default=0,
        validators=between(0, 100),
        help_text="Gold pairs to practise on, with feedback. They come first once the project has gold.",
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires = models.DateTimeField()
    used_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, editable=False, related_name="+")

    def __str__(self) -> str:
        return f"Invitation to {self.project} as {self.role}"


class ResetLink(models.Model):
    """A link at which a member sets a new password. Only its digest is stored."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="reset_links")
    digest = models.CharField(max_length=64, unique=True)
    #: A digest of the password hash that it replaces: once that has changed, the link is spent.
    password = models.CharField(max_length=64)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Reset link for {self.membership.user}"
