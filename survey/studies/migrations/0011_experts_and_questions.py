from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0010_truth_leaves_the_stimulus"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotation",
            name="form",
            field=models.CharField(
                choices=[("mask", "Mask"), ("polygons", "Polygons"), ("boxes", "Boxes"), ("drawn", "Drawn")],
                default="mask",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="rule",
            field=models.CharField(blank=True, max_length=20),
        ),
        migrations.AddField(
            model_name="upload",
            name="question",
            field=models.JSONField(null=True),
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
                    ("consensus", "Consensus"),
                ],
                max_length=10,
            ),
        ),
    ]
