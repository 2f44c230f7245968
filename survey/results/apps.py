from django.apps import AppConfig


def _analyse(study_id: int) -> None:
    # Imported late: the web server has no use for the scientific libraries.
    from survey.results.publishing import refresh
    from survey.studies.models import Study

    if study := Study.objects.filter(id=study_id).first():
        refresh(study)


class ResultsConfig(AppConfig):
    name = "survey.results"

    def ready(self) -> None:
        from survey.jobs.worker import HANDLERS
        from survey.studies.models import ANALYSE

        HANDLERS[ANALYSE] = _analyse
