"""The entry point of every command, which turns failures into messages."""

import gc
import os
import signal
import sys

from scoring.errors import InputError
from survey import standalone


def main() -> None:
    match sys.argv[1:]:
        case ["help", name] if name in standalone.COMMANDS:
            arguments = [name, "--help"]
        case given:
            arguments = given or ["help"]
    # So that a stop unwinds as Ctrl+C does, and leaves no temporary file.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # With Python's 700, looking for cycles among what is being imported takes a fifth of a short command.
    gc.set_threshold(50_000)
    try:
        if arguments[0] in standalone.COMMANDS:
            standalone.run(arguments[0], arguments[1:])
        else:
            from survey.site import management  # It imports Django.

            management.run(arguments)
    except InputError as error:
        sys.exit(str(error))
    except MemoryError:
        sys.exit("This machine ran out of memory. Close other programs, or use smaller files.")
    except BrokenPipeError:
        os._exit(1)
    except OSError as error:
        sys.exit(
            f"{error.filename or 'Failed'}: {error.strerror or error}. Check the path and its permissions."
        )
    except KeyboardInterrupt:
        sys.exit("Stopped.")
    finally:
        # Otherwise Python looks through every module again as it exits.
        gc.freeze()
