# A type that moves between two IDL files keeps its history.
. "$(dirname "$0")/lib.sh"
two() { echo "protocol $1 { record $1One { int x; } record $1Two { int x; } ${2:-} }"; }
two A 'record Order { long id; string note; }' > a.avdl; two B > b.avdl; ci
two A 'record Order { long id; }' > a.avdl; ci
two A > a.avdl; two B 'record Order { long id; }' > b.avdl; ci   # only a move
expect log "2 versions" "$(avrovet log b.avdl --type Order --git main | grep -o "2 versions")"
run 1 audit --git main --mode FULL_TRANSITIVE
two B 'record Order { long id; int note = 0; }' > b.avdl       # The note was a string
run 1 check --git main --mode BACKWARD_TRANSITIVE
# Without the move:
git reset -q --hard HEAD~; two A 'record Order { long id; int note = 0; }' > a.avdl
run 1 check --git main --mode BACKWARD_TRANSITIVE
