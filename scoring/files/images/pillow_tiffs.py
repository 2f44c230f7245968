"""Which TIFFs are left to Pillow. It opens others too, and then gives wrong pixels without a word."""

from typing import Any

from PIL import ExifTags

Tag = ExifTags.Base

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
# None, the three fax codes, LZW, both JPEGs, both Deflates, PackBits and ThunderScan.
COMPRESSIONS = {1, 2, 3, 4, 5, 6, 7, 8, 32946, 32773, 32809}
MIN_IS_WHITE, MIN_IS_BLACK, RGB, PALETTE, YCBCR, LAB = 0, 1, 2, 3, 6, 8
UNSIGNED, FLOAT = 1, 3
ALPHA = (2,)


def suits_pillow(image: Any) -> bool:
    """Whether a TIFF that Pillow has opened is one plain page, of 8 bits or in grey."""
    tags = image.tag_v2
    compression, meaning = tags.get(Tag.Compression, 1), tags.get(Tag.PhotometricInterpretation)
    samples, extra = tags.get(Tag.SamplesPerPixel, 1), tags.get(Tag.ExtraSamples, ())
    bits, number = tags.get(Tag.BitsPerSample, (1,))[0], tags.get(Tag.SampleFormat, (UNSIGNED,))[0]
    planar = samples > 1 and tags.get(Tag.PlanarConfiguration, 1) != 1
    if image.is_animated or Tag.SubIFDs in tags:
        return False
    if meaning == LAB:  # Only Pillow turns it into RGB.
        return True
    if planar or compression not in COMPRESSIONS:
        return False
    if bits > 8 or number != UNSIGNED:
        return (
            meaning == MIN_IS_BLACK
            and tags.prefix == b"II"
            and (bits, number) in ((16, UNSIGNED), (32, FLOAT))
        )
    if meaning in (MIN_IS_WHITE, MIN_IS_BLACK):
        return samples == 1 or extra == ALPHA
    if meaning == RGB:
        return samples == 3 or bool(extra)
    if meaning == PALETTE:
        return max(tags[Tag.ColorMap]) > 255
    if meaning == YCBCR and compression == 1:  # It knows nothing of subsampling.
        return sum(tags.get(Tag.StripByteCounts, ())) >= samples * image.width * image.height
    return meaning is not None or bits == 1 or compression == 6
