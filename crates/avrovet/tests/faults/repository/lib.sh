# What each script here starts with: an empty repository, and a few functions.
set -u
fresh() { cd "$(mktemp -d "$TMPDIR/repository.XXXXXX")" && git init -q -b main .; }
ci() { git add -A; git -c user.name=t -c user.email=t@example.com commit -qm c; }
rec() { printf '{"type":"record","name":"Order","fields":[{"name":"id","type":%s}%s]}\n' "$1" "${2:-}"; }
# expect WHAT WANTED GOT
expect() { [ "$2" = "$3" ] || { echo "$1: expected '$2', got '$3'"; exit 1; }; }
# run STATUS ARGUMENTS...
run() { want=$1; shift; out=$(avrovet "$@" 2>&1); got=$?; expect "$out: the exit of avrovet $*" "$want" "$got"; }
fresh
