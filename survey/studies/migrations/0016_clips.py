from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0015_designs"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotation",
            name="identities",
            field=models.CharField(
                blank=True,
                choices=[
                    ("given", "Given"),
                    ("single", "Single"),
                    ("linked", "Linked"),
                    ("confirmed", "Confirmed"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="tracks",
            field=models.FileField(blank=True, max_length=200, upload_to=""),
        ),
        migrations.AddField(
            model_name="stimulus",
            name="frame_times",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="stimulus",
            name="length",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="stimulus",
            name="seconds",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="stimulus",
            name="unblanked_video",
            field=models.FileField(blank=True, max_length=200, upload_to=""),
        ),
        migrations.AddField(
            model_name="stimulus",
            name="video",
            field=models.FileField(blank=True, max_length=200, upload_to=""),
        ),
        migrations.AddField(
            model_name="stimulus",
            name="video_bytes",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="has_clips",
            field=models.BooleanField(default=False),
        ),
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
