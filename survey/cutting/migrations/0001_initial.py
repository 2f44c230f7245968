import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("studies", "0016_clips"),
    ]

    operations = [
        migrations.CreateModel(
            name="Procedure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("file_name", models.TextField()),
                ("case", models.TextField()),
                ("video", models.FileField(blank=True, max_length=200, upload_to="")),
                ("preview", models.FileField(blank=True, max_length=200, upload_to="")),
                ("percent_read", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("width", models.PositiveIntegerField(default=0)),
                ("height", models.PositiveIntegerField(default=0)),
                ("length", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("frame_times", models.JSONField(null=True)),
                ("landmarks", models.JSONField(default=list)),
                ("damaged", models.JSONField(default=list)),
                ("cut_short", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="procedures",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Cut",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("first", models.PositiveIntegerField()),
                ("last", models.PositiveIntegerField(null=True)),
                ("error", models.TextField(blank=True)),
                (
                    "stimulus",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cut",
                        to="studies.stimulus",
                    ),
                ),
                (
                    "procedure",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cuts",
                        to="cutting.procedure",
                    ),
                ),
            ],
            options={
                "ordering": ["first", "last"],
            },
        ),
        migrations.AddConstraint(
            model_name="procedure",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="one_procedure_per_number"),
        ),
        migrations.AddConstraint(
            model_name="cut",
            constraint=models.UniqueConstraint(fields=("procedure", "name"), name="one_cut_per_name"),
        ),
    ]
