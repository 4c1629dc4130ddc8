# shellcheck shell=bash
# Provides Godot 4. Source this file after scripts/lib/packages.sh.
#
#   need_godot DIR   makes the command DIR/godot, once
#
# Debian's stable suites have no Godot 4. So the one from "forky" is unpacked into DIR, with the C library and the
# software drivers that it needs, and is started by its own loader. Nothing is installed on the system.

need_godot() {
    [[ -x $1/godot && -f $1/embree.so ]] && return
    echo "Unpacking Godot from Debian into $1"
    unpack_debian forky "$1/tree" install godot libvulkan1 mesa-vulkan-drivers vulkan-validationlayers libgl1 || return
    "${CC:-cc}" -shared -fPIC -Wall -Wextra -Werror tests/godot/embree.c -o "$1/embree.so" || return
    cat >"$1/godot" <<'END'
#!/usr/bin/env bash
here=$(dirname "$(readlink -f "$0")")
usr=$here/tree/usr
libraries=$usr/lib/$(uname -m)-linux-gnu
loaders=("$libraries"/ld-linux*.so.*)
drivers=("$usr"/share/vulkan/icd.d/lvp_icd*.json)
exec env VK_DRIVER_FILES="${drivers[0]}" VK_LAYER_PATH="$usr/share/vulkan/explicit_layer.d" NODEVICE_SELECT=1 \
    LIBGL_ALWAYS_SOFTWARE=1 XDG_{DATA,CONFIG,CACHE}_HOME="$here/home" \
    "${loaders[0]}" --preload "$here/embree.so" --library-path "$libraries:$libraries/pulseaudio" "$usr/bin/godot" "$@"
END
    chmod +x "$1/godot"
} >&2
