from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0013_import_warnings"),
    ]

    operations = [
        migrations.AddField(
            model_name="stimulus",
            name="was_practice",
            field=models.BooleanField(default=False),
        ),
    ]
