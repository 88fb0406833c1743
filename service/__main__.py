"""The entry point of `cgtkb` and of `python -m service`. It handles Ctrl-C before it imports."""

import signal
import sys


def main() -> None:
    """Run the command line. Ctrl-C and SIGTERM end it without a traceback, whenever they come."""
    received = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    # A background job ignores Ctrl-C, and goes on doing so.
    is_deaf = signal.getsignal(signal.SIGINT) == signal.SIG_IGN
    stops = [signal.SIGTERM] if is_deaf else [signal.SIGTERM, signal.SIGINT]
    # There is nothing to tidy yet, and an import might swallow an exception.
    for number in stops:
        signal.signal(number, signal.SIG_DFL)
    from service import cli

    try:
        for number in stops:
            signal.signal(number, interrupt)
        cli.main()
    except (KeyboardInterrupt, Exception):
        # A library that is interrupted, above all while it is imported, may raise anything.
        if not received:
            raise
        sys.exit(128 + received[0])


if __name__ == "__main__":
    main()
