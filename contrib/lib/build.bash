# The set-up of contrib/demo and tests/run: Debian's packages, and builds under build/.
# shellcheck disable=SC2034 # the variables are for those scripts

# shellcheck source=contrib/lib/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

build_packages=(gcc libc6-dev make autoconf automake libtool pkgconf libslurm-dev libjson-c-dev
    liblua5.4-dev libxml2-dev check scdoc)
sandbox_packages=(slurmctld slurmd slurm-client munge iproute2 hostname)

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

# build NAME TARGET [CONFIGURE-ARGUMENT...]: makes a target in build/NAME, whose prefix is
# build/NAME/prefix. After the first time, make decides what is out of date.
build() (
    local folder=$checkout/build/$1
    umask 022
    mkdir -p "$folder" && cd "$folder" || exit
    exec 9< "$checkout/build"
    flock 9
    [[ -x $checkout/configure ]] || quietly autoreconf --install "$checkout" || exit
    if [[ ! -e Makefile || $(cat arguments 2> /dev/null) != "$PWD ${*:3}" ]]; then
        say "building in $folder"
        find . -mindepth 1 -delete
        quietly ../../configure --prefix="$folder/prefix" "${@:3}" || exit
        mkdir prefix
        echo "$PWD ${*:3}" > arguments
    fi
    quietly make -j"$(nproc)" "$2"
)

# Builds the product, and sets $prefix to where it is installed.
build_product() {
    build product install || die "the build failed"
    prefix=$checkout/build/product/prefix
}
