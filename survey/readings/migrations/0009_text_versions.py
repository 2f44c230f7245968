from typing import Any

from django.db import migrations, models


def name_first_version(apps: Any, schema_editor: Any) -> None:
    """Nothing could be corrected before, so whoever has read here saw the first version."""
    readings = apps.get_model("readings", "Reading").objects
    begun = readings.filter(participant__source__in=["live", "pilot"], started_at__isnull=False)
    begun.update(text_version=1, last_text_version=1)


class Migration(migrations.Migration):
    dependencies = [
        ("readings", "0008_field_values"),
    ]

    operations = [
        migrations.AddField(
            model_name="reading",
            name="last_text_version",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="reading",
            name="text_version",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.RunPython(name_first_version, migrations.RunPython.noop),
    ]
