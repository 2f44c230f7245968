import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0011_experts_and_questions"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotation",
            name="rests_on",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="annotation",
            name="runs",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="annotation",
            name="taken_from",
            field=models.CharField(blank=True, max_length=150),
        ),
        migrations.AddField(
            model_name="stimulus",
            name="kept_despite",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="stimulus",
            name="out_for_disagreement",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="study",
            name="came_bare",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="annotation",
            name="origin",
            field=models.CharField(
                blank=True,
                choices=[
                    ("import", "Import"),
                    ("correction", "Correction"),
                    ("expert", "Expert"),
                    ("withdrawn", "Withdrawn"),
                    ("consensus", "Consensus"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="SetAsideExpert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=150)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="experts_aside",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("study", "name"), name="one_set_aside_per_name")
                ],
            },
        ),
    ]
