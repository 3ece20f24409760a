from argparse import ArgumentParser
from typing import Any

from annotate.commands import LigatureCommand
from annotate.exchange.batches import batch_named, remove_batch
from annotate.projects.projects import project_named


class Command(LigatureCommand):
    help = "Undo an import. Pairs that people have worked on are kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("batch", metavar="BATCH", help="Its number, its name, or one of its files.")
        parser.add_argument("--with-work", action="store_true", help="Delete those too, with the work, for good.")

    def handle(self, *, project: str, batch: str, with_work: bool, **options: Any) -> None:
        source = project_named(project)
        job = remove_batch(batch=batch_named(source, batch), with_work=with_work, wait=True)
        source.refresh_from_db()
        advice = " To delete those too, add --with-work." if job.result and job.result["kept"] else ""
        self.stdout.write(f"{job.message}{advice} {source} now has {source.size:,}.")
