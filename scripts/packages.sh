# shellcheck shell=bash
# What multiplane needs of a Linux system, and how to get it. Sourced by `run` and `test`.

# Each need is "Debian package:what shows that it is there": a program, a library, or a path pattern.
BUILD_NEEDS=(gcc:cc libc6-dev:'/usr/{lib,lib64,lib/*}/crt1.o')
DRAW_NEEDS=(libvulkan1:libvulkan.so.1 mesa-vulkan-drivers:'/{usr/share,etc}/vulkan/icd.d/*.json')
WINDOW_NEEDS=(
    libx11-6:libX11.so.6 libx11-xcb1:libX11-xcb.so.1 libxcursor1:libXcursor.so.1 libxi6:libXi.so.6
    libxkbcommon-x11-0:libxkbcommon-x11.so.0
)
TEST_NEEDS=(
    mesa-vulkan-drivers:'/usr/share/vulkan/icd.d/lvp_icd*.json' libegl1:libEGL.so.1 libegl-mesa0:libEGL_mesa.so.0
    libgl1-mesa-dri:'/usr/{lib,lib64,lib/*}/dri/swrast_dri.so' xvfb:Xvfb xdotool:xdotool xclip:xclip
    ffmpeg:ffmpeg tiled:tmxrasterizer g++:c++ time:/usr/bin/time
)

is_present() {
    case $1 in
        /*) [[ -n $(bash -c "ls -d $1" 2>/dev/null) ]] ;;
        lib*.so.*) [[ $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) == *"$1 "* ]] ;;
        *) command -v "$1" >/dev/null ;;
    esac
}

# Installs the needs that are missing with apt. Where it cannot, it names them and fails.
provide() {
    [[ $(uname) == Linux ]] || return 0
    local need missing=() as_root=()
    for need in "$@"; do
        is_present "${need#*:}" || [[ " ${missing[*]} " == *" ${need%%:*} "* ]] || missing+=("${need%%:*}")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    if ! type apt-get "${as_root[@]}" &>/dev/null; then
        echo "Missing, by their Debian names: ${missing[*]}. Install them with your package manager." >&2
        return 1
    fi
    echo "Installing what is missing: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Mesa complains on every start without it.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
