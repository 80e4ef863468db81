#!/bin/sh
# Usage: system-packages.sh PYTHON [PACKAGE...]
# On Debian and Ubuntu, installs what Qt and venv need, and the packages named.
set -eu
command -v apt-get >/dev/null || exit 0
python=$1
shift

wanted="libegl1 libgl1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
        libdbus-1-3 x11-utils libfontconfig1 libglib2.0-bin fonts-dejavu-core $*"
"$python" -c "import ensurepip" 2>/dev/null || wanted="$wanted python3-venv"

missing=""
for package in $wanted; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q "ok installed" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

install="apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends$missing"
if [ "$(id -u)" = 0 ]; then
    sh -c "$install"
elif sudo -n true 2>/dev/null; then
    sudo sh -c "$install"
else
    echo "Some system packages are missing. Run this, and then make again:" >&2
    echo "  sudo sh -c '$install'" >&2
    exit 1
fi
