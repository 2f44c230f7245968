"""The command-line options that fill `ReadOptions`. They are here so that `evaluate` can use them without Django."""

from argparse import ArgumentParser

from scoring.rules.consensus import MAJORITY, RULES


def add_mask_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        type=lambda text: [label.strip() for label in text.split(",")],
        metavar="1,2",
        help="the mask values or class names that are lesions; all by default",
    )
    parser.add_argument(
        "--instances",
        action="store_true",
        default=None,
        help="keep touching regions of different values apart",
    )


def add_clip_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--fps", type=float, help="read folders of numbered frames as clips of this rate")
    parser.add_argument("--stills", action="store_true", help="read them as still frames")


def add_truth_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--truth", choices=RULES, default=MAJORITY, help="how several experts' masks become one"
    )
    parser.add_argument(
        "--fill", action="store_true", default=None, help="fill true masks that are hollow outlines"
    )


def add_as_given_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--as-given", action="store_true", help="accept input that looks misread")
