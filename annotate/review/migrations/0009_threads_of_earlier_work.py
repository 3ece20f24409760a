"""Gives each annotation that has a comment, a flag or a skip its thread, so that it comes into the inbox."""

from django.db import migrations
from django.db.models import OuterRef, Q, Subquery


def open_threads(apps, schema_editor):
    Annotation, Comment, Thread = (apps.get_model("review", name) for name in ("Annotation", "Comment", "Thread"))
    last = Comment.objects.filter(annotation=OuterRef("pk")).order_by("-pk")[:1]
    rows = (
        Annotation.objects.annotate(speaker=Subquery(last.values("author")), spoken=Subquery(last.values("created")))
        .filter(Q(speaker__isnull=False) | Q(flagged=True) | Q(status="skipped"))
        .values_list("pk", "project", "user", "speaker", "spoken", "latest__created", "created")
    )
    threads = [
        Thread(
            annotation_id=pk,
            project_id=project,
            asked=speaker == user,
            # Whoever has saved since a reply had it before them in the editor.
            unread=speaker not in (None, user) and (saved is None or saved < spoken),
            updated=spoken or saved or created,
        )
        for pk, project, user, speaker, spoken, saved, created in rows
    ]
    Thread.objects.bulk_create(threads, 500)


class Migration(migrations.Migration):
    dependencies = [("review", "0008_threads")]

    operations = [migrations.RunPython(open_threads, migrations.RunPython.noop)]
