# shellcheck shell=bash
# The start of each script that needs Composer packages. Its first argument is the path of scope.so.
if [ ! -f "${1:-}" ]; then
    echo "Usage: $0 SCOPE_SO [ARGUMENT...]" >&2
    exit 2
fi
extension=$(realpath "$1")
php=$("${PHP_CONFIG:-php-config}" --php-binary)
# shellcheck disable=SC2034 # for the scripts
example=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../examples/php-server")

# A waiting request holds a socket, and often a session file and a database too.
ulimit -Sn 8192 2>/dev/null || ulimit -Sn hard

# install_packages FOLDER [COMPOSER_OPTION...]
install_packages() {
    local log
    log=$(COMPOSER_ALLOW_SUPERUSER=1 "$php" -d "extension=$extension" "$(command -v composer)" update \
        --no-interaction --no-progress --working-dir="$1" "${@:2}" 2>&1) || {
        echo "$log" >&2
        return 1
    }
}
