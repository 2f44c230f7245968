from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ai", "0004_designs"),
    ]

    operations = [
        migrations.AddField(
            model_name="modelrun",
            name="clip_files",
            field=models.JSONField(null=True),
        ),
    ]
