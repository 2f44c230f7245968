from django.apps.registry import Apps
from django.db import migrations


def analyse_again(apps: Apps, _: object) -> None:
    """Stored results lack the opening answer, and the newer columns and files."""
    results = apps.get_model("results", "Result").objects
    for study_id in set(results.values_list("study", flat=True)):
        apps.get_model("jobs", "Job").objects.create(kind="analyse", subject=study_id)
    results.all().delete()


class Migration(migrations.Migration):
    dependencies = [("results", "0007_clips")]

    operations = [migrations.RunPython(analyse_again, migrations.RunPython.noop)]
