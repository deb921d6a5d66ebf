import { VOLUME_PATH } from './container.ts';

/** Node for an image that may have none. It brings its own loader and libraries, so glibc or musl is all one. */
export const PORTABLE_NODE = `${VOLUME_PATH}/node`;

/**
 * Run in the default image, this copies its Node into the volume. Debian's Node reads some of its built-in
 * modules from a path compiled into it, so that path is replaced with one of the same length.
 */
export const INSTALL_RUNTIME = `
set -eu
cd ${VOLUME_PATH}
mkdir lib
node=$(readlink -f "$(command -v node)")
ldd "$node" | grep -o '/[^ ]*' | xargs cp -L -t lib "$node"
if [ -d /usr/share/nodejs ]; then cp -RL /usr/share/nodejs nodejs; fi
LC_ALL=C sed -i 's|/usr/share/nodejs|${VOLUME_PATH}/nodejs|g' lib/*node*
printf '#!/bin/sh\\nexec %s --library-path %s %s "$@"\\n' "$PWD"/lib/ld-linux* "$PWD/lib" "$PWD/lib/\${node##*/}" > node
chmod -R a+rX lib
chmod a+rx node
`;
