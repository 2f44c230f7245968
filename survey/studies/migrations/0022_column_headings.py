from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0021_cut_points"),
    ]

    operations = [
        migrations.AddField(
            model_name="stimulus",
            name="headings",
            field=models.JSONField(default=dict),
        ),
    ]
