import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import survey.studies.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=60, unique=True)),
                ("title", models.CharField(max_length=200)),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("open", "Open"), ("closed", "Closed")],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("synthetic", models.BooleanField(default=False)),
                ("seconds", models.PositiveSmallIntegerField(default=10, verbose_name="seconds per frame")),
                ("max_points", models.PositiveSmallIntegerField(default=3, verbose_name="points per frame")),
                ("languages", models.JSONField(default=survey.studies.models.all_languages)),
                ("texts", models.JSONField(default=dict)),
                ("group_by", models.CharField(default="experience", max_length=40)),
                ("reference_group", models.CharField(default=">1000", max_length=200)),
                ("margin", models.FloatField(default=5.0)),
                ("public", models.BooleanField(default=False)),
                ("closes_at", models.DateTimeField(blank=True, null=True)),
                ("quotas", models.JSONField(default=dict)),
                (
                    "calibration_token",
                    models.CharField(default=survey.studies.models.new_token, max_length=32, unique=True),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("opened_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "team",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="studies",
                        to="teams.team",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("actor", models.CharField(max_length=150)),
                ("action", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="audit",
                        to="teams.team",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="audit",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "audit entries",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=30)),
                ("files", models.JSONField()),
                ("options", models.JSONField(default=dict)),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("finished", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.SlugField(max_length=40)),
                ("name", models.CharField(max_length=40)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("single", "Single choice"),
                            ("multiple", "Multiple choice"),
                            ("number", "Number"),
                            ("text", "Text"),
                        ],
                        default="single",
                        max_length=10,
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[("before", "Before the frames"), ("after", "After the frames")],
                        default="before",
                        max_length=10,
                    ),
                ),
                ("required", models.BooleanField(default=True)),
                ("place", models.PositiveIntegerField(default=0)),
                ("prompt", models.JSONField()),
                ("choices", models.JSONField(default=list)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["place", "id"],
                "constraints": [
                    models.UniqueConstraint(fields=("study", "key"), name="one_question_per_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="Frame",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "role",
                    models.CharField(
                        choices=[("study", "In the study"), ("practice", "Practice"), ("out", "Left out")],
                        default="study",
                        max_length=10,
                    ),
                ),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("image", models.FileField(max_length=200, upload_to="")),
                ("image_bytes", models.PositiveIntegerField()),
                ("fingerprint", models.CharField(max_length=64)),
                ("blanks", models.JSONField(default=list)),
                ("blanked", models.JSONField(default=list)),
                ("unblanked", models.FileField(blank=True, max_length=200, upload_to="")),
                ("labels", models.FileField(blank=True, max_length=200, upload_to="")),
                ("lesions", models.JSONField(default=list)),
                ("specks", models.JSONField(default=list)),
                ("case", models.TextField(blank=True)),
                ("modality", models.TextField(blank=True)),
                ("metadata", models.JSONField(default=dict)),
                ("warnings", models.JSONField(default=list)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="all_frames",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [models.UniqueConstraint(fields=("study", "name"), name="one_frame_per_name")],
            },
        ),
    ]
