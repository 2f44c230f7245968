import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import survey.readings.models
import survey.studies.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Channel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "token",
                    models.CharField(default=survey.studies.models.new_token, max_length=32, unique=True),
                ),
                ("revoked", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="channels",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(default=survey.studies.models.new_token, max_length=32, unique=True),
                ),
                ("pilot", models.BooleanField(default=False)),
                ("revoked", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "channel",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="invitations",
                        to="readings.channel",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reader", models.CharField(default=survey.readings.models.new_reader_name, max_length=200)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("live", "Live"),
                            ("pilot", "Pilot"),
                            ("imported", "Imported"),
                            ("simulated", "Simulated"),
                        ],
                        default="live",
                        max_length=10,
                    ),
                ),
                ("answers", models.JSONField(default=dict)),
                ("language", models.CharField(blank=True, max_length=10)),
                (
                    "device",
                    models.CharField(
                        choices=[
                            ("desktop", "Desktop"),
                            ("laptop", "Laptop"),
                            ("tablet", "Tablet"),
                            ("phone", "Phone"),
                        ],
                        max_length=10,
                    ),
                ),
                ("consent", models.TextField(blank=True)),
                ("order", models.JSONField(default=list)),
                ("calibrated", models.BooleanField(default=False)),
                ("stored", models.PositiveIntegerField(default=0)),
                ("unfinished", models.JSONField(null=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("completed_at", models.DateTimeField(null=True)),
                ("answered_after", models.BooleanField(default=False)),
                ("exclusion", models.CharField(blank=True, max_length=300)),
                (
                    "invitation",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reading",
                        to="readings.invitation",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="readings",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CalibrationRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                (
                    "device",
                    models.CharField(
                        choices=[
                            ("desktop", "Desktop"),
                            ("laptop", "Laptop"),
                            ("tablet", "Tablet"),
                            ("phone", "Phone"),
                        ],
                        max_length=10,
                    ),
                ),
                ("equipment", models.JSONField(default=dict)),
                ("cards", models.JSONField()),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calibration_runs",
                        to="studies.study",
                    ),
                ),
                (
                    "reading",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="calibration",
                        to="readings.reading",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sitting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                (
                    "device",
                    models.CharField(
                        choices=[
                            ("desktop", "Desktop"),
                            ("laptop", "Laptop"),
                            ("tablet", "Tablet"),
                            ("phone", "Phone"),
                        ],
                        max_length=10,
                    ),
                ),
                ("equipment", models.JSONField()),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "reading",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sittings",
                        to="readings.reading",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                (
                    "device",
                    models.CharField(
                        choices=[
                            ("desktop", "Desktop"),
                            ("laptop", "Laptop"),
                            ("tablet", "Tablet"),
                            ("phone", "Phone"),
                        ],
                        max_length=10,
                    ),
                ),
                ("events", models.JSONField()),
                ("points", models.JSONField()),
                ("visible_ms", models.FloatField(null=True)),
                (
                    "ended",
                    models.CharField(
                        choices=[("next", "Next"), ("timeout", "Timeout"), ("unknown", "Unknown")],
                        default="unknown",
                        max_length=10,
                    ),
                ),
                ("shown_width", models.FloatField(null=True)),
                ("shown_height", models.FloatField(null=True)),
                ("interruptions", models.JSONField(default=list)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "frame",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="trials", to="studies.frame"
                    ),
                ),
                (
                    "reading",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="readings.reading",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="reading",
            constraint=models.UniqueConstraint(fields=("study", "reader"), name="one_reading_per_reader"),
        ),
        migrations.AddConstraint(
            model_name="calibrationrun",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="one_run_per_key"),
        ),
        migrations.AddConstraint(
            model_name="sitting",
            constraint=models.UniqueConstraint(fields=("reading", "key"), name="one_sitting_per_key"),
        ),
        migrations.AddConstraint(
            model_name="trial",
            constraint=models.UniqueConstraint(fields=("reading", "position"), name="one_trial_per_position"),
        ),
        migrations.AddConstraint(
            model_name="trial",
            constraint=models.UniqueConstraint(fields=("reading", "frame"), name="one_trial_per_frame"),
        ),
    ]
