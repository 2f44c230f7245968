from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0012_agreed_truth"),
    ]

    operations = [
        migrations.AddField(
            model_name="stimulus",
            name="import_warnings",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="stimulus",
            name="kept_despite",
            field=models.JSONField(null=True),
        ),
    ]
