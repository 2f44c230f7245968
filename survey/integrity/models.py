from django.db import models
from django.utils.crypto import salted_hmac


def secret_digest() -> str:
    return salted_hmac("integrity.secret", "", algorithm="sha256").hexdigest()


class KnownSecret(models.Model):
    """One row: a hash of the secret that the other rows were made with."""

    digest = models.CharField(max_length=64)


def secret_is_lost() -> bool:
    return KnownSecret.objects.exclude(digest=secret_digest()).exists()


class MissingFiles(models.Model):
    """How many of a study's frames lacked their picture or mask when the storage was last listed."""

    study = models.OneToOneField(
        "studies.Study", models.CASCADE, primary_key=True, related_name="missing_files"
    )
    frames = models.PositiveIntegerField()

    def __str__(self) -> str:
        lost = "video or truth" if self.study.has_clips else "picture or mask"
        return (
            f'The study "{self.study.slug}" has lost the {lost} of {self.frames:,} of its {self.study.noun}s, '
            "or the file storage cannot be read. Check POLYPSPOT_DATA and the S3 settings, or bring the files "
            "back from a backup: see Lost files in the operating guide."
        )
