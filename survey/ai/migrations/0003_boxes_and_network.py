from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ai", "0002_copy_models_and_submissions"),
    ]

    operations = [
        migrations.AddField(
            model_name="modelrun",
            name="boxes",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="modelrun",
            name="network",
            field=models.JSONField(null=True),
        ),
    ]
