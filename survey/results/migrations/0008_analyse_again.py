from django.apps.registry import Apps
from django.db import migrations

SCORES = 1


def analyse_again(apps: Apps, _: object) -> None:
    """Stored statistics and files lack the results on fatigue. They are made again when they are asked for."""
    apps.get_model("results", "Result").objects.filter(layer__gt=SCORES).delete()


class Migration(migrations.Migration):
    dependencies = [("results", "0007_cause_video_frame")]

    operations = [migrations.RunPython(analyse_again, migrations.RunPython.noop)]
