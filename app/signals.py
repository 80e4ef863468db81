"""The signals that ask a program to stop."""

import signal


def stop_signals() -> list[signal.Signals]:
    """Ctrl+C, `kill`, and a terminal that closes, unless `nohup` has had that ignored."""
    closing = signal.Signals["SIGHUP" if hasattr(signal, "SIGHUP") else "SIGBREAK"]
    return [signal.SIGINT, signal.SIGTERM] + [closing] * (signal.getsignal(closing) != signal.SIG_IGN)
