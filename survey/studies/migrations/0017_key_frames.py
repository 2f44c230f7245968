from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0016_clips"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotation",
            name="change",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="annotation",
            name="key_frames",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="annotation",
            name="form",
            field=models.CharField(
                choices=[
                    ("mask", "Mask"),
                    ("polygons", "Polygons"),
                    ("boxes", "Boxes"),
                    ("drawn", "Drawn"),
                    ("keyframes", "Key Frames"),
                ],
                default="mask",
                max_length=10,
            ),
        ),
    ]
