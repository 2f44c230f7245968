from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("results", "0006_layers")]

    operations = [migrations.AddField("cause", "video_frame", models.PositiveIntegerField(null=True))]
