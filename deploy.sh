#!/bin/sh
# For technicians: ./deploy.sh --help, and docs/technician.md. EHA_PYTHON names an environment to use in place of .venv.
set -eu
checkout=$(cd "$(dirname "$0")" && pwd)
if [ -z "${EHA_PYTHON:-}" ]; then
    "$checkout/scripts/setup.sh" run >&2
    EHA_PYTHON=$checkout/.venv/bin/python
fi
PYTHONPATH=$checkout/device exec "$EHA_PYTHON" -P -m eha.deploy "$@"
