# shellcheck shell=bash
# What the cross builds share: the libraries of another system, each in a folder of its own. They
# never touch this machine's packages.
# shellcheck source=tools/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

# private_apt FOLDER TYPE ARCHITECTURE WORD... is apt-get on Debian's own archive, as this machine
# reaches it, with its state in FOLDER and nothing installed. TYPE is deb or deb-src.
private_apt() {
    local folder=$1 type=$2 architecture=$3
    shift 3
    local options=(-o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o "Dir::State::status=$folder/status"
        -o "Dir::Cache=$folder" -o "APT::Architecture=$architecture" -o Acquire::Languages=none
        -o "APT::Architectures=$architecture" -o APT::Sandbox::User="$(id -un)"
        -o Debug::NoLocking=1)
    if [[ ! -e $folder/updated ]]; then
        mkdir -p "$folder/lists/partial" "$folder/archives/partial"
        : >"$folder/status"
        [[ $(apt-get indextargets 'Origin: Debian') ]] || apt_get update
        # shellcheck disable=SC2016 # These are apt's own variables.
        apt-get indextargets --format '$(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
            sort -u | sed "s/^/$type /" >"$folder/sources.list"
        quietly apt-get "${options[@]}" --error-on=any update
        touch "$folder/updated"
    fi
    quietly apt-get "${options[@]}" -y "$@"
}

# arm_sysroot FOLDER unpacks Debian's arm64 packages of tools/packages/arm-sysroot.txt.
arm_sysroot() {
    local sysroot=$1 list=$root/tools/packages/arm-sysroot.txt packages link
    cmp -s "$list" "$sysroot/packages.txt" && return
    mapfile -t packages < <(grep -v '^#' "$list")
    private_apt "$sysroot-apt" deb arm64 install --download-only --no-install-recommends \
        "${packages[@]}"
    printf '%s\0' "$sysroot-apt"/archives/*.deb | xargs -0 -I {} dpkg-deb --extract {} "$sysroot"
    find "$sysroot" -type l -lname '/*' | while read -r link; do
        ln -sfn "$sysroot$(readlink "$link")" "$link"
    done
    rm -rf "$sysroot-apt"
    cp "$list" "$sysroot/packages.txt"
}

# describe_library SYSROOT MODULE VERSION LIBS [SUBFOLDER] lets pkg-config know a library.
describe_library() {
    printf 'Name: %s\nDescription:\nVersion: %s\nCflags: -I%s\nLibs: %s\n' "$2" "$3" \
        "$1/include${5:+/$5}" "$4" >"$1/lib/pkgconfig/$2.pc"
}

# The codecs that conda-forge builds for Windows.
fetch_windows_codecs() {
    local sysroot=$1 conda=$1-conda package module dll
    command -v micromamba >/dev/null || {
        echo "The Windows build takes its codecs from conda-forge, and needs micromamba" >&2
        return 1
    }
    MAMBA_ROOT_PREFIX=$conda CONDA_PKGS_DIRS=$conda/pkgs quietly micromamba create -y \
        --platform win-64 -p "$conda/files" --override-channels -c conda-forge \
        libpng libdeflate libjpeg-turbo libtiff libwebp-base lcms2
    cp -rL "$conda/files/Library/include" "$sysroot"
    cp -L "$conda"/files/Library/bin/*.dll "$sysroot/bin"
    find "$conda/pkgs" -path '*/info/licenses' | while read -r package; do
        cp -r "$package" "$sysroot/licences/$(basename "${package%/info/licenses}")"
    done
    # mingw links to a DLL itself, and needs no import library of MSVC's.
    for module in libpng:libpng16 libdeflate:deflate libjpeg:jpeg8 libtiff-4:tiff libwebp:libwebp \
        libwebpdemux:libwebpdemux libwebpmux:libwebpmux lcms2:lcms2; do
        dll=${module#*:}.dll module=${module%:*}
        describe_library "$sysroot" "$module" "$(sed -n 's/^Version: *\([0-9.]*\).*/\1/p' \
            "$conda/files/Library/lib/pkgconfig/$module.pc" 2>/dev/null || echo 0)" \
            "-L$sysroot/bin -l:$dll"
    done
    rm -rf "$conda"
}

# compile_dll SYSROOT MODULE NAME WORD... compiles in the folder of a Debian source package.
compile_dll() {
    quietly x86_64-w64-mingw32-gcc -shared -static-libgcc -O1 -s -w -I. "${@:4}" \
        -o "$1/bin/lib$3.dll" "-Wl,--out-implib=$1/lib/lib$3.dll.a"
    describe_library "$1" "$2" 0 "-L$1/lib -l$3" "${subfolder:-}"
    cp debian/copyright "$1/licences/$(basename "$PWD")"
}

# The small libraries that conda-forge lacks, from Debian's sources. CMocka is for the tests.
build_windows_libraries() (
    local sysroot=$1 sources=$1-sources
    mkdir -p "$sources" "$sysroot/include/"{cjson,libexif}
    cd "$sources" || exit
    private_apt "$sources/apt" deb-src amd64 source cjson libcsv libexif cmocka
    cd "$sources"/cjson-*/ || exit
    subfolder=cjson compile_dll "$sysroot" libcjson cjson cJSON.c
    cp cJSON.h "$sysroot/include/cjson"
    cd "$sources"/libcsv-*/ || exit
    compile_dll "$sysroot" libcsv csv libcsv.c
    cp csv.h "$sysroot/include"
    cd "$sources"/libexif-*/ || exit
    echo '#define GETTEXT_PACKAGE "libexif"' >config.h
    echo '#include <stdint.h>' >libexif/_stdint.h
    compile_dll "$sysroot" libexif exif libexif/*.c libexif/*/*.c
    cp libexif/*.h "$sysroot/include/libexif"
    cd "$sources"/cmocka-*/ || exit
    compile_dll "$sysroot" cmocka cmocka -Iinclude -DHAVE_{SIGNAL,INTTYPES,STRINGS,MALLOC}_H \
        -DHAVE_{SNPRINTF,VSNPRINTF} -D__USE_MINGW_ANSI_STDIO=1 src/cmocka.c
    cp include/cmocka.h "$sysroot/include"
    cp -r /usr/include/stb "$sysroot/include"
    cp /usr/share/doc/libstb-dev/copyright "$sysroot/licences/stb"
    rm -rf "$sources" "$sysroot"/licences/{cmocka,ucrt,vcomp14}-*
)

# windows_sysroot FOLDER gathers what libfragma-io and the program need on Windows.
windows_sysroot() {
    cmp -s "${BASH_SOURCE[0]}" "$1/recipe" && return
    echo "Gathering the libraries for Windows in $1" >&2
    rm -rf "$1" "$1-conda" "$1-sources"
    mkdir -p "$1"/{bin,lib/pkgconfig,licences}
    fetch_windows_codecs "$1"
    build_windows_libraries "$1"
    cp "${BASH_SOURCE[0]}" "$1/recipe"
}
