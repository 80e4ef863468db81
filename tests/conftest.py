import engine  # noqa: F401 (it turns telemetry off, before any test can load a library that has it)
