from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("readings", "0006_designs"),
    ]

    operations = [
        migrations.AddField(
            model_name="trial",
            name="local_hour",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="trial",
            name="playback",
            field=models.JSONField(null=True),
        ),
    ]
