# A folder in refs holds no subjects, also under the checked path.
. "$(dirname "$0")/lib.sh"
mkdir vendor; echo 'refs = ["vendor"]' > avrovet.toml
rec '"long"' > vendor/unused.avsc; echo '"int"' > own.avsc; ci
rec '"string"' > vendor/unused.avsc
run 0 check --git main
