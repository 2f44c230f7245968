import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0017_time_limit_and_calibration_switches"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="institution",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="study",
            name="logo",
            field=models.FileField(blank=True, upload_to=""),
        ),
        migrations.AddField(
            model_name="study",
            name="version",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveSmallIntegerField()),
                ("actor", models.CharField(max_length=254)),
                ("reason", models.CharField(max_length=300)),
                ("changes", models.JSONField()),
                ("consent_before", models.JSONField()),
                ("logo_before", models.FileField(blank=True, upload_to="")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["version"],
                "constraints": [
                    models.UniqueConstraint(fields=("study", "version"), name="one_correction_per_version")
                ],
            },
        ),
    ]
