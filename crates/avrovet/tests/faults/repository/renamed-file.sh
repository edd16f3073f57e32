# A file that is renamed and broken fails check and audit alike.
. "$(dirname "$0")/lib.sh"
rec '"long"' > order.avsc; ci
git mv order.avsc orders.avsc; rec '"string"' > orders.avsc
run 1 check --git main; ci
run 1 audit --git main
