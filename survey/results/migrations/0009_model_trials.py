"""Stored plans lack the trials of a model that fails on whole cases."""

from importlib import import_module

from django.db import migrations

analyse_again = import_module("survey.results.migrations.0008_answer").analyse_again


class Migration(migrations.Migration):
    dependencies = [("results", "0008_answer")]

    operations = [migrations.RunPython(analyse_again, migrations.RunPython.noop)]
