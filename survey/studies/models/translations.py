"""A study's own wording of the product's words."""

from django.db import models


class Translation(models.Model):
    """A language that the researcher added, or their amendments to one that is shipped.

    `words` maps keys such as "reader.viewer.next" to text. `sources` tells what each phrase was translated from.
    """

    study = models.ForeignKey("Study", models.CASCADE, related_name="translations", db_index=False)
    code = models.CharField(max_length=10)
    name = models.CharField(max_length=40)
    is_rtl = models.BooleanField(default=False)
    words = models.JSONField(default=dict)
    sources = models.JSONField(default=dict)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="one_translation_per_language")]

    @property
    def direction(self) -> str:
        return "rtl" if self.is_rtl else "ltr"
