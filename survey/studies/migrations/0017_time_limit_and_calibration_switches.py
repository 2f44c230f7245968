from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0016_clips"),
    ]

    operations = [
        migrations.AddField(
            model_name="condition",
            name="timed",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="study",
            name="calibrates",
            field=models.BooleanField(default=True),
        ),
    ]
