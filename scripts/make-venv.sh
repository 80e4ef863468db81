#!/bin/sh
# Usage: make-venv.sh PYTHON
# Leaves a .venv whose Python lies in pyproject.toml's range: from PYTHON, another on this machine, or a fetched one.
set -eu
range=$(sed -n 's/^requires-python = "\([^"]*\)".*/\1/p' pyproject.toml)
oldest=${range#>=3.}
oldest=${oldest%%,*}
newest=$((${range##*<3.} - 1))

suits() {
    "$1" -c "
import sys, sysconfig
usual = sys.implementation.name == 'cpython' and not sysconfig.get_config_var('Py_GIL_DISABLED')
sys.exit(not (usual and (3, $oldest) <= sys.version_info[:2] <= (3, $newest)))" 2>/dev/null
}

has() { command -v "$1" >/dev/null; }

from_python() { suits "$1" && "$1" -m venv --clear .venv >/dev/null; }

from_uv() { "$1" venv --no-project --allow-existing --seed --python "cpython$range" .venv; }

from_conda() {
    "$1" create --yes --quiet --prefix "$PWD/.venv/python" --override-channels --channel conda-forge "python=3.$newest" &&
        .venv/python/bin/python -m venv .venv
}

# One that was made with the wrong Python, or only half made, is made again.
suits .venv/bin/python && .venv/bin/python -c "import pip" 2>/dev/null && exit 0

from_python "$1" && exit 0
for minor in $(seq "$newest" -1 "$oldest"); do
    for python in "python3.$minor" "${PYENV_ROOT:-$HOME/.pyenv}/versions/3.$minor".*/bin/python; do
        from_python "$python" && exit 0
    done
done

echo "Flowlight needs Python 3.$oldest to 3.$newest, and found none that works. Getting one for it alone." >&2
for tool in uv micromamba mamba conda; do
    has $tool || continue
    rm -rf .venv
    case $tool in uv) from_uv uv ;; *) from_conda $tool ;; esac && exit 0
done
if ! has uv; then
    rm -rf .venv
    "$1" -m venv .venv/uv && .venv/uv/bin/pip install --quiet uv && from_uv .venv/uv/bin/uv && exit 0
fi

rm -rf .venv
echo "No Python could be fetched. Install Python 3.$newest, and then run make again." >&2
echo "If it is not on your PATH, name it: make run PYTHON=/path/to/python3.$newest" >&2
exit 1
