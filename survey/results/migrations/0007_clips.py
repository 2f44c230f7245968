from django.apps.registry import Apps
from django.db import migrations, models

SCORES = 1


def analyse_again(apps: Apps, _: object) -> None:
    """Stored statistics and files are made again when they are asked for, with or without fatigue."""
    apps.get_model("results", "Result").objects.filter(layer__gt=SCORES).delete()


class Migration(migrations.Migration):
    dependencies = [("results", "0006_layers")]

    operations = [
        migrations.AddField("cause", "video_frame", models.PositiveIntegerField(null=True)),
        migrations.RunPython(analyse_again, analyse_again),
    ]
