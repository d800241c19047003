# shellcheck shell=bash
# What tools/run, tools/test and .ci/run share. All of it writes to standard error only, and reads
# nothing from standard input, so that pipes through tools/run work.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
export FRAGMA_BUILD=${FRAGMA_BUILD:-$root/build}

# Runs a command, and shows its output only if it fails, less Ninja's progress.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || {
        grep -av '^\[[0-9]*/[0-9]*\] ' <<<"$output" >&2
        return 1
    }
}

apt_get() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -y -o DPkg::Lock::Timeout=600 "$@"
}

# Installs whatever is missing from the named lists of tools/packages/. Other systems than Debian's
# family are left alone, and CMake says what they lack.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local list wanted=() missing
    for list; do
        mapfile -t -O "${#wanted[@]}" wanted < <(grep -v '^#' "$root/tools/packages/$list.txt")
    done
    mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | grep -vxFf <(
        dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null |
            sed -n 's/^installed //p'))
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, though the packages may still be had.
    apt_get update || true
    apt_get install --no-install-recommends "${missing[@]}"
}

# build_in FOLDER TARGETS [NAME=VALUE]... sets those CMake options and builds. The lock lets both
# ends of a pipe call it at once.
build_in() (
    local folder=$1 targets generator=() option configure=
    read -ra targets <<<"$2"
    shift 2
    mkdir -p "$folder"
    exec 9>"$folder/.lock"
    flock 9
    [[ -e $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    [[ -e $folder/cmake_install.cmake ]] || configure=yes
    for option; do
        grep -qsx "${option%%=*}:[A-Z]*=${option#*=}" "$folder/CMakeCache.txt" || configure=yes
    done
    if [[ $configure ]]; then
        echo "Building in $folder" >&2
        quietly cmake -S "$root" -B "$folder" "${generator[@]}" "${@/#/-D}" || exit
    fi
    quietly cmake --build "$folder" --parallel "$(nproc)" --target "${targets[@]}"
)
