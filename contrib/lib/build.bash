# The set-up of contrib/demo and tests/run: Debian's packages, and builds under build/.
# shellcheck disable=SC2034 # the variables are for those scripts

# shellcheck source=contrib/lib/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

build_packages=(gcc libc6-dev make autoconf automake libtool pkgconf libslurm-dev libjson-c-dev
    liblua5.4-dev libxml2-dev check scdoc)
sandbox_packages=(slurmctld slurmd slurm-client munge iproute2 hostname)
test_packages=(bats valgrind jq tcsh ksh zsh fish libxml2-utils procps python3 ruby openmpi-bin libopenmpi-dev mpich
    libmpich-dev libopenblas-dev octave r-base-core r-cran-parallelly rsync parallel
    slurmrestd slurmdbd mariadb-server-core mariadb-client-core)

# A package's scripts would start its daemons and enable them at boot, through these helpers. dpkg
# is given a PATH on which they do nothing.
service_helpers=(invoke-rc.d update-rc.d deb-systemd-invoke deb-systemd-helper)

install_packages() {
    local package helper stubs status=0 missing=() apt=(apt-get -qq -o DPkg::Lock::Timeout=600)
    command -v dpkg-query > /dev/null ||
        die "this needs Debian's packages; for other systems, see docs/releases.md"
    for package in "$@"; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2> /dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]} (no service is started or enabled)"
    find_sudo
    stubs=$(mktemp -d)
    for helper in "${service_helpers[@]}"; do
        ln -s /bin/true "$stubs/$helper"
    done
    "${sudo[@]}" "${apt[@]}" update || say "apt-get update failed; trying the lists that are there"
    quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 "${apt[@]}" \
        -o "DPkg::Path=$stubs:/usr/sbin:/usr/bin:/sbin:/bin" -o DPkg::Options::=--force-confold \
        install --yes --no-remove --no-install-recommends "${missing[@]}" || status=$?
    rm -r "$stubs"
    ((status == 0)) || die "apt-get could not install ${missing[*]}"
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 < /dev/null) && return
    echo "$output" >&2
    return 1
}

# Lists the checkout's files, each ended by NUL, without those that a build made.
source_files() {
    local file
    git -C "$checkout" -c safe.directory="$checkout" ls-files -z --cached --others --exclude-standard |
        while IFS= read -rd '' file; do
            [[ ! -e $checkout/$file ]] || printf '%s\0' "$file"
        done
}

copy_sources() { # FOLDER
    mkdir -p "$1"
    source_files | tar -C "$checkout" --null --files-from - -c | tar -C "$1" --no-same-owner -x
}

# build NAME TARGET [CONFIGURE-ARGUMENT...]: makes a target in build/NAME, whose prefix is
# build/NAME/prefix. After the first time, make decides what is out of date.
build() (
    local folder=$checkout/build/$1 source=../..
    umask 022
    mkdir -p "$folder" && cd "$folder" || exit
    exec 9< "$checkout/build"
    flock 9
    # Automake cannot build beside a tree that has been configured in place.
    if [[ -e $checkout/config.status && -e $checkout/.git ]]; then
        source=../source
        copy_sources "$source" || exit
    fi
    [[ -x $source/configure ]] || quietly autoreconf --install "$source" || exit
    if [[ ! -e Makefile || $(cat arguments 2> /dev/null) != "$PWD $source ${*:3}" ]]; then
        say "building in $folder"
        find . -mindepth 1 -delete
        quietly "$source/configure" --prefix="$folder/prefix" "${@:3}" || exit
        mkdir prefix
        echo "$PWD $source ${*:3}" > arguments
    fi
    quietly make -j"$(nproc)" "$2"
)

# Sets the array $flags to the compiler's flags, which hold in the checkout's top folder.
read_compiler_flags() {
    build product compile_flags.txt || die "configure failed"
    mapfile -t flags < "$checkout/build/product/compile_flags.txt"
    flags=(-I. "${flags[@]}")
}

# Makes the release tarball, and unpacks it into an empty folder.
unpack_release() { # FOLDER
    rm -f "$checkout"/build/product/*.tar.gz
    build product dist || die "make dist failed"
    tar -C "$1" --strip-components 1 -xf "$checkout"/build/product/*.tar.gz
}

# Builds the product, and sets $prefix to where it is installed.
build_product() {
    build product install || die "the build failed"
    prefix=$checkout/build/product/prefix
}
