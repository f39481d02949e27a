#!/usr/bin/env bash
# Sets memtui up in .venv, then optionally runs or tests it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=$root/.venv
stamp=$venv/memtui-installed

usage() {
    cat <<'EOF'
Usage: ./build.sh              set up .venv and compile the reasoner
       ./build.sh run [ARGS]   set up, then open the app (ARGS go to memtui)
       ./build.sh test [ARGS]  set up, then lint, type-check and test (ARGS go to pytest)

PYTHON names the interpreter to use; it must be Python 3.11 or later. CC names the C compiler.
EOF
}

say() { printf 'build.sh: %s\n' "$*" >&2; }
pip_install() { "$venv/bin/python" -m pip install --disable-pip-version-check "$@" >&2; }

find_python() {
    local candidates=(python3 python3.14 python3.13 python3.12 python3.11 python) candidate
    if [[ -n ${PYTHON:-} ]]; then candidates=("$PYTHON"); fi
    for candidate in "${candidates[@]}"; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    say "Python 3.11 or later is needed, and none of these is one: ${candidates[*]}. Set PYTHON to its path."
    return 1
}

# The pinned torch has no build for these, which pip would report only minutes later, and obscurely.
check_mac() {
    if [[ $(uname -s) != Darwin ]]; then return; fi
    local python=$1 version
    if [[ $(uname -m) == x86_64 || $("$python" -c 'import platform; print(platform.machine())') != arm64 ]]; then
        if [[ $(sysctl -n hw.optional.arm64 2>/dev/null) == 1 ]]; then
            say "this shell or $python runs under Rosetta, and PyTorch has no build for that."
            say "Use a native terminal, and set PYTHON to an arm64 Python."
        else
            say "memtui cannot be installed on an Intel Mac: its models need a recent PyTorch,"
            say "whose last build for Intel Macs was 2.2. It does run in a Linux virtual machine or container."
        fi
        return 1
    fi
    version=$(sw_vers -productVersion)
    if ((${version%%.*} < 14)); then
        say "memtui needs macOS 14 or later, as PyTorch does, and this is $version."
        return 1
    fi
}

create_venv() {
    if "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        check_mac "$venv/bin/python"
        return
    fi
    local python
    python=$(find_python)
    check_mac "$python"
    say "creating .venv"
    if ! "$python" -m venv --clear "$venv" >&2; then
        say "could not create .venv. On Debian and Ubuntu, install the python3-venv package."
        return 1
    fi
}

# PyPI's torch for Linux brings gigabytes of CUDA. Elsewhere it is the CPU build already.
install_cpu_torch() {
    if [[ $(uname -s) != Linux ]] || nvidia-smi -L >/dev/null 2>&1; then return; fi
    local torch
    torch=$(grep '^torch==' "$root/constraints.txt")+cpu
    say "no GPU found: installing $torch"
    pip_install --quiet --no-deps "$torch" 2>/dev/null && return
    pip_install --no-deps --retries 0 --timeout 10 --index-url https://download.pytorch.org/whl/cpu "$torch" &&
        return
    say "the CPU build is out of reach; taking torch from pip's configured sources, which may be large"
}

install_once() {
    # The folder counts too, because a virtual environment stops working when it is moved.
    local wanted
    wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
    if [[ -x $venv/bin/python && -f $stamp && $(<"$stamp") == "$wanted" ]]; then return; fi
    create_venv
    install_cpu_torch
    say "installing memtui and its libraries; the first time takes a few minutes"
    (cd "$root" && pip_install --quiet --constraint constraints.txt --editable '.[dev]')
    # Without it, the parser's model downloads when it is first needed.
    "$venv/bin/python" -m memtui.models.child.parser_download || true
    "$venv/bin/python" -m compileall -q "$root/memtui" "$root/ona"
    echo "$wanted" >"$stamp"
}

set_up() {
    install_once
    # Without a compiler, or if compiling fails, it says so and the same code runs interpreted.
    "$venv/bin/python" -m ona._compile || true
}

case ${1:-} in
"")
    set_up
    say "ready. ./build.sh run opens the app."
    ;;
run)
    set_up
    exec "$venv/bin/memtui" "${@:2}"
    ;;
test)
    set_up
    cd "$root"
    "$venv/bin/ruff" check .
    "$venv/bin/ruff" format --check .
    "$venv/bin/mypy"
    "$venv/bin/lint-imports"
    exec "$venv/bin/pytest" --numprocesses auto --maxprocesses 4 --dist worksteal "${@:2}"
    ;;
-h | --help | help) usage ;;
*)
    say "unknown command: $1"
    usage >&2
    exit 2
    ;;
esac
