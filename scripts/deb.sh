#!/bin/sh
# Usage: deb.sh ROOT VERSION FOLDER
# Makes a Debian package in FOLDER from the tree that "make install" wrote under ROOT.
set -eu
root=$1 version=$2 folder=$3
umask 022

architecture=$(dpkg --print-architecture)
libc=$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)

strip "$root/usr/bin/systole"
gzip -9n "$root/usr/share/man/man1/systole.1"
mkdir -p "$root/DEBIAN" "$root/usr/share/doc/systole"
cp LICENSE "$root/usr/share/doc/systole/copyright"
cp docs/*.md "$root/usr/share/doc/systole"
sed "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@LIBC@/$libc/" \
    packaging/control.in >"$root/DEBIAN/control"
dpkg-deb --root-owner-group --build "$root" "$folder/systole_${version}_$architecture.deb"
