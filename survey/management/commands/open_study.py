from typing import Any

from survey.management.base import StudyCommand
from survey.readings.quotas import open_unless_full
from survey.site import links
from survey.studies import audit
from survey.studies.models import Study


class Command(StudyCommand):
    help = "Start collecting readings."

    def run(self, study: Study, options: dict[str, Any]) -> None:
        self.caution(study)
        open_unless_full(study, audit.COMMAND_LINE)
        self.stdout.write(f'"{study.slug}" is open. Make personal links with: invite {study.slug} --count 10')
        if study.calibrates:
            self.stdout.write(f"Calibration alone: {links.absolute(study.calibration_path)}")
